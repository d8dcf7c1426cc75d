package io.tapelake.compaction;

import io.tapelake.tables.Lake;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Table;

/**
 * Thins the snapshots of Tapelake's tables to those that a policy names. It also keeps what is
 * tagged or held, what the ledger lacks, and what a writer needs in order to go on.
 */
public final class Retention implements Duty {
  private static final String NAME = "expire";
  private static final String THINNED_AT = "tapelake.thinned-at";
  private static final String THINNED_BY = "tapelake.thinned-by";
  private static final Duration LONGEST_WAIT = Duration.ofHours(1);

  private final Lake lake;
  private final RetentionPolicy policy;

  public Retention(Lake lake, RetentionPolicy policy) {
    this.lake = lake;
    this.policy = policy;
  }

  @Override
  public List<Task> due(Instant now) {
    List<Hold> holds = new Holds(lake).all();
    return OwnTables.tasks(lake, NAME, (name, table) -> due(name, table, holds, now));
  }

  private List<Task> due(String name, Table table, List<Hold> holds, Instant now) {
    Expiry expiry = new Expiry(lake, name, table, policy);
    Thinning plan = expiry.plan(holds, now);
    int spare = plan.spare().size();
    if ((spare == 0 && !plan.changesTags()) || !isWorthIt(name, table, spare, now)) {
      return List.of();
    }

    String words =
        "expire %d of %d snapshots, and tag %d"
            .formatted(spare, Tags.metadata(table).snapshots().size(), plan.newTags());
    return List.of(new Task(NAME, name, null, words, () -> run(expiry, table, now)));
  }

  // Each run reads the manifest list of every snapshot that stays, however few go.
  private boolean isWorthIt(String name, Table table, int spare, Instant now) {
    Duration wait =
        OwnTables.growsWithMaintenance(name)
            ? policy.everySnapshot()
            : Collections.min(List.of(LONGEST_WAIT, policy.everySnapshot().dividedBy(10)));
    return spare > policy.budget() / 4
        || !describe().equals(table.properties().get(THINNED_BY))
        || OwnTables.isStale(table, THINNED_AT, now, wait);
  }

  private String run(Expiry expiry, Table table, Instant now) {
    Expiry.Outcome outcome = expiry.run(now);
    Map<String, String> done = Map.of(THINNED_AT, now.toString(), THINNED_BY, describe());
    Tags.change(table, metadata -> metadata.setProperties(done));
    return "snapshots: %d expired, %d tagged; files: %d deleted"
        .formatted(outcome.snapshots(), outcome.tags(), outcome.files());
  }

  private String describe() {
    return "%s %s %s %d"
        .formatted(policy.everySnapshot(), policy.hourly(), policy.daily(), policy.budget());
  }
}
