package io.tapelake.deploy;

import io.tapelake.jobs.ArchiveJob;
import io.tapelake.jobs.DeriveJob;
import io.tapelake.jobs.live.LiveJob;
import java.util.Locale;

/** The jobs that the stack's Flink runs, the more important first. */
enum Job {
  ARCHIVE(ArchiveJob.NAME),
  DERIVE(DeriveJob.NAME),
  LIVE(LiveJob.NAME);

  private final String flinkName;

  Job(String flinkName) {
    this.flinkName = flinkName;
  }

  String flinkName() {
    return flinkName;
  }

  /** The name in a sentence, without an article. */
  String title() {
    return name().toLowerCase(Locale.ROOT) + " job";
  }

  /** What a state starts with, before the cause. */
  String failing() {
    return title() + " failing: ";
  }
}
