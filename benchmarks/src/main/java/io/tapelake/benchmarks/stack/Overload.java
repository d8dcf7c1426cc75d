package io.tapelake.benchmarks.stack;

import io.tapelake.events.TapelakeException;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.tables.Lake;
import java.io.IOException;
import java.time.Duration;
import java.util.Locale;

/** Offers a feed faster than the machine can take it, and waits for the jobs to catch up. */
record Overload(Feed feed, int offeredRate) {
  private static final Duration PATIENCE = Duration.ofMinutes(10);
  private static final Duration PAUSE = Duration.ofSeconds(1);

  /** Returns what happened, in sentences. */
  String run(KafkaSettings kafka, Lake lake, Sent sent, Watch watch) throws IOException {
    System.err.printf("Offering %,d events a second%n", offeredRate);
    long started = System.nanoTime();
    long events = feed.play(kafka, lake, Schedule.steady(started, offeredRate), sent);
    long ended = System.nanoTime();
    System.err.println("Waiting for the jobs to catch up");
    while (watch.archiveLagSeconds() > 0) {
      pause("archive", ended);
    }

    long archived = System.nanoTime();
    while (!watch.isLiveJobPast(ended)) {
      pause("live", ended);
    }

    Watch.Readings readings = watch.take();
    return String.format(
        Locale.ROOT,
        "Offered %,d events at %,d a second, the sender got %,.0f a second into Kafka, and fell"
            + " %.0f s behind its timetable. The archive job's lag reached %.1f s, and was 0 again"
            + " %.0f s after the last event. The live job's reached %.1f s, and was gone within %.0f s.",
        events,
        offeredRate,
        events * 1e9 / (ended - started),
        sent.takeDelaySeconds(),
        readings.max(Watch.ARCHIVE_LAG),
        (archived - ended) / 1e9,
        readings.max(Watch.LIVE_LAG),
        (System.nanoTime() - ended) / 1e9);
  }

  private static void pause(String job, long sinceNanos) {
    if (System.nanoTime() - sinceNanos > PATIENCE.toNanos()) {
      throw new TapelakeException(
          "Cannot pass: the %s job is still behind, %d minutes after the last event."
              .formatted(job, PATIENCE.toMinutes()));
    }

    Waits.until(System.nanoTime() + PAUSE.toNanos());
  }
}
