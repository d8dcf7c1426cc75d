package io.tapelake.jobs.live;

import io.tapelake.detection.Thresholds;
import java.io.Serializable;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How the live job runs.
 *
 * @param thresholds the text of a {@link Thresholds} file
 * @param maxWait how long an event waits for feeds that have not reached its time
 * @param redisUrl where measures are also written, or null
 */
public record LiveSettings(
    String thresholds,
    Duration maxWait,
    Duration checkpointInterval,
    int parallelism,
    @Nullable String redisUrl)
    implements Serializable {

  public LiveSettings with(String newThresholds, int newParallelism) {
    return new LiveSettings(newThresholds, maxWait, checkpointInterval, newParallelism, redisUrl);
  }

  /** Leaves out the Redis address, which may hold a password. */
  @Override
  public String toString() {
    return "a wait of " + maxWait + " at parallelism " + parallelism;
  }
}
