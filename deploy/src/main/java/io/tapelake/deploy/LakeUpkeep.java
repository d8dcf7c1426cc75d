package io.tapelake.deploy;

import io.tapelake.compaction.TimeTravel;
import io.tapelake.health.Upkeep;
import io.tapelake.maintenance.Standing;
import io.tapelake.queries.derived.Derived;
import io.tapelake.tables.Lake;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Answers the questions of {@code status} about maintenance. */
public final class LakeUpkeep implements Upkeep {
  private final Duration grace;
  private final Duration closeAfter;
  private final Duration targetLag;

  public LakeUpkeep(Settings settings) {
    MaintainSettings maintain = new MaintainSettings(settings);
    this.grace = maintain.grace();
    this.closeAfter = maintain.closeAfter();
    this.targetLag = DerivedSettings.targetLag(settings);
  }

  @Override
  public Duration grace() {
    return grace;
  }

  @Override
  public Work work(Lake lake, Instant now) {
    return Standing.of(lake, closeAfter, now);
  }

  @Override
  public List<Reach> reaches(Lake lake) {
    return TimeTravel.of(lake).stream()
        .map(table -> new Reach(table.table(), table.earliest(), table.snapshots()))
        .toList();
  }

  @Override
  public List<Lag> derived(Lake lake, Instant now) {
    return Derived.lags(lake, now).stream()
        .map(one -> new Lag(one.table(), one.lag(), targetLag))
        .toList();
  }
}
