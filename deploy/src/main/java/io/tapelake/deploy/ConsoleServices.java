package io.tapelake.deploy;

import io.tapelake.access.Gate;
import io.tapelake.audit.Audit;
import io.tapelake.compaction.Storage;
import io.tapelake.console.Monitor;
import io.tapelake.console.api.Services;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.health.Report;
import io.tapelake.tables.Lake;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a home gives its console. The catalog is first reached when a request needs it. */
final class ConsoleServices implements Services, Monitor, AutoCloseable {
  private final Home home;
  private final Settings settings;
  private final Gate gate;
  private final Audit audit;
  private final Path scratch;
  private @Nullable Lake lake;

  ConsoleServices(Home home) {
    this.home = home;
    this.settings = home.settings();
    this.gate = settings.gate();
    this.audit = Audits.open(home, "console");
    try {
      this.scratch = Files.createTempDirectory("tapelake-console");
    } catch (IOException e) {
      throw Disk.failure("make a folder in", Path.of(System.getProperty("java.io.tmpdir")), e);
    }

    scratch.toFile().deleteOnExit();
  }

  @Override
  public Gate gate() {
    return gate;
  }

  @Override
  public Audit audit() {
    return audit;
  }

  @Override
  public String passwordStamp(String user) {
    return PasswordFile.read(home).getOrDefault(user, "");
  }

  @Override
  public synchronized Lake lake() {
    if (lake == null) {
      lake = Lake.open(settings.catalog());
    }

    return lake;
  }

  @Override
  public KafkaSettings kafka() {
    return settings.kafka();
  }

  @Override
  public Path scratch() {
    return scratch;
  }

  @Override
  public Report health() {
    return Surveys.of(home).recent();
  }

  @Override
  public List<Storage.Usage> storage() {
    return new Storage(lake(), new RetentionSettings(home.settings()).prices())
        .usage(Instant.now());
  }

  @Override
  public synchronized void close() {
    audit.close();
    if (lake != null) {
      lake.close();
    }

    Disk.delete(scratch);
  }
}
