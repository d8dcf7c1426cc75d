package io.tapelake.health;

import io.tapelake.tables.Lake;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** One of each kind of undone work, all due since one moment, with a grace of two hours. */
record FixedUpkeep(Instant since) implements Upkeep {
  @Override
  public Duration grace() {
    return Duration.ofHours(2);
  }

  @Override
  public Work work(Lake lake, Instant now) {
    return new Work(
        "run 1 failed",
        since,
        since,
        List.of(new Undone("2020-01-30", "surveil due", since, null)),
        List.of(new Undone("pack orders", "failed", since, "Cannot write.")));
  }

  @Override
  public List<Reach> reaches(Lake lake) {
    return List.of(new Reach("orders", since, 3));
  }

  @Override
  public List<Lag> derived(Lake lake, Instant now) {
    return List.of(new Lag("bars", Duration.between(since, now), Duration.ofMinutes(15)));
  }
}
