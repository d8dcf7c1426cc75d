package io.tapelake.deploy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Optional;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExternalizedCheckpointRetention;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.core.execution.RecoveryClaimMode;

/** Carries the live job's state from one Flink process to the next, as a mini cluster does not. */
final class LiveCheckpoints {
  private LiveCheckpoints() {}

  /** Stores checkpoints in the home, and starts from the latest that is there. */
  static void configure(Home home, Configuration config) {
    Path folder = home.data().resolve("flink");
    Disk.createFolder(folder);
    config
        .set(CheckpointingOptions.CHECKPOINTS_DIRECTORY, "file://" + folder)
        .set(
            CheckpointingOptions.EXTERNALIZED_CHECKPOINT_RETENTION,
            ExternalizedCheckpointRetention.RETAIN_ON_CANCELLATION);

    // Each process has a folder, and numbers its checkpoints on from the one that it restored.
    Optional<Path> latest =
        Disk.list(folder).stream()
            .flatMap(job -> Disk.list(job).stream())
            .filter(path -> number(path) >= 0 && Files.exists(path.resolve("_metadata")))
            .max(Comparator.comparingLong(LiveCheckpoints::number));
    Disk.list(folder).stream()
        .filter(job -> !latest.orElse(folder).startsWith(job))
        .forEach(Disk::delete);
    latest.ifPresent(
        checkpoint ->
            config
                .set(StateRecoveryOptions.SAVEPOINT_PATH, "file://" + checkpoint)
                .set(StateRecoveryOptions.RESTORE_MODE, RecoveryClaimMode.CLAIM));
  }

  private static long number(Path checkpoint) {
    String name = String.valueOf(checkpoint.getFileName());
    return name.matches("chk-[0-9]{1,18}") ? Long.parseLong(name.substring(4)) : -1;
  }
}
