package io.tapelake.compaction;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.regex.Pattern;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;

/** The snapshots of a table that a policy names at one moment. Hours and days are UTC's. */
final class Tiers {
  private static final Duration HOUR = Duration.ofHours(1);
  private static final Pattern MILLIS = Pattern.compile("[0-9]{1,15}");

  private final Instant now;
  private final Set<Long> kept = new HashSet<>();
  private final Map<String, Long> tags = new TreeMap<>();

  /**
   * Chooses among some snapshots.
   *
   * @param snapshots in the order of their commits
   * @param refs the table's tags, since a day keeps the snapshot that it was given
   */
  Tiers(
      List<Snapshot> snapshots,
      Map<String, SnapshotRef> refs,
      RetentionPolicy policy,
      Instant now) {
    this.now = now;
    keepRecent(snapshots, policy);
    keepHourly(snapshots, policy.hourly());
    keepDaily(snapshots, refs, policy.daily());
  }

  static Instant time(Snapshot snapshot) {
    String stated = snapshot.summary().getOrDefault(Summaries.COMMITTED_AT, "");
    return Instant.ofEpochMilli(
        MILLIS.matcher(stated).matches() ? Long.parseLong(stated) : snapshot.timestampMillis());
  }

  static boolean isWithin(Snapshot snapshot, Duration age, Instant now) {
    return !age.isZero() && time(snapshot).isAfter(now.minus(age));
  }

  Set<Long> kept() {
    return kept;
  }

  /** Only for hours and days whose choice is final. */
  Map<String, Long> tags() {
    return tags;
  }

  // An unbroken run, whatever the writers' clocks said: Iceberg forgets the times of all snapshots
  // before one that is removed.
  private void keepRecent(List<Snapshot> snapshots, RetentionPolicy policy) {
    snapshots.stream()
        .skip(Math.max(0, snapshots.size() - policy.budget()))
        .dropWhile(snapshot -> !isWithin(snapshot, policy.everySnapshot(), now))
        .forEach(snapshot -> kept.add(snapshot.snapshotId()));
  }

  private void keepHourly(List<Snapshot> snapshots, Duration age) {
    Map<Instant, Snapshot> hours = new HashMap<>();
    snapshots.forEach(last -> hours.put(time(last).truncatedTo(ChronoUnit.HOURS), last));
    hours.forEach((hour, last) -> keep(last, age, Tags.hourly(hour), hour.plus(HOUR)));
  }

  /** A day's own last snapshot would keep the small files that the next night replaces. */
  private void keepDaily(List<Snapshot> snapshots, Map<String, SnapshotRef> refs, Duration age) {
    Map<LocalDate, Snapshot> days = new HashMap<>();
    snapshots.forEach(last -> days.put(day(last), last));
    nightlyRewrites(snapshots).forEach((day, rewrite) -> days.put(day.minusDays(1), rewrite));
    for (Snapshot snapshot : snapshots) {
      for (LocalDate day : List.of(day(snapshot), day(snapshot).minusDays(1))) {
        SnapshotRef tag = refs.get(Tags.daily(day));
        if (tag != null && tag.snapshotId() == snapshot.snapshotId()) {
          days.put(day, snapshot);
        }
      }
    }

    days.forEach(
        (day, chosen) ->
            keep(
                chosen,
                age,
                Tags.daily(day),
                day.plusDays(2).atStartOfDay(ZoneOffset.UTC).toInstant()));
  }

  /**
   * By the day of their commit. An older day that is settled again in the afternoon does not count,
   * since by then the table has half a day of small files.
   */
  private static Map<LocalDate, Snapshot> nightlyRewrites(List<Snapshot> snapshots) {
    Map<LocalDate, Snapshot> rewrites = new HashMap<>();
    Map<LocalDate, String> latestSettled = new HashMap<>();
    for (Snapshot snapshot : snapshots) {
      if (Summaries.SETTLE.equals(snapshot.summary().get(Summaries.REWRITE))) {
        LocalDate day = day(snapshot);
        String settled = snapshot.summary().getOrDefault(Summaries.SETTLED_DAY, "");
        String latest = latestSettled.merge(day, settled, BinaryOperator.maxBy(String::compareTo));
        Snapshot before = rewrites.getOrDefault(day, snapshot);
        if (settled.equals(latest) || time(snapshot).isBefore(time(before).plus(HOUR))) {
          rewrites.put(day, snapshot);
        }
      }
    }

    return rewrites;
  }

  private void keep(Snapshot snapshot, Duration age, String tag, Instant isFinalAt) {
    if (isWithin(snapshot, age, now)) {
      kept.add(snapshot.snapshotId());
      if (!now.isBefore(isFinalAt)) {
        tags.put(tag, snapshot.snapshotId());
      }
    }
  }

  private static LocalDate day(Snapshot snapshot) {
    return LocalDate.ofInstant(time(snapshot), ZoneOffset.UTC);
  }
}
