package io.tapelake.reconciliation;

import io.tapelake.events.Column;
import io.tapelake.events.TapelakeException;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/**
 * What to check.
 *
 * @param from the first day, or null for no limit
 * @param to the last day, or null for no limit
 * @param channels names, each of which includes its branches such as {@code NAME#2}; none for all
 */
public record Scope(@Nullable LocalDate from, @Nullable LocalDate to, Set<String> channels) {
  /** Every channel on every day. */
  public static final Scope EVERYTHING = new Scope(null, null, Set.of());

  private static final long NANOS_PER_DAY = Duration.ofDays(1).toNanos();
  private static final Pattern BRANCH = Pattern.compile("#[0-9]+$");

  public Scope {
    channels = Set.copyOf(channels);
    if (from != null && to != null && to.isBefore(from)) {
      throw new TapelakeException(
          "Cannot reconcile from " + from + " to " + to + ": the last day is before the first.");
    }
  }

  /** Every channel on one day. */
  public static Scope of(LocalDate day) {
    return new Scope(day, day, Set.of());
  }

  /** The channel that a branch left, or else the channel itself. */
  static String trunk(String channel) {
    return channel.indexOf('#') < 0 ? channel : BRANCH.matcher(channel).replaceFirst("");
  }

  /** What has no day of its own belongs to the UTC day on which it was published. */
  static LocalDate day(Fields row, long publishNs) {
    return LocalDate.ofEpochDay(
        row.valueOr(Column.TRADING_DATE, Math.floorDiv(publishNs, NANOS_PER_DAY)));
  }

  boolean has(String channel) {
    return channels.isEmpty() || channels.contains(channel) || channels.contains(trunk(channel));
  }

  boolean has(LocalDate day) {
    return (from == null || !day.isBefore(from)) && (to == null || !day.isAfter(to));
  }

  boolean has(Receipt receipt) {
    return has(receipt.channel()) && has(receipt.day());
  }

  boolean hasAllDays() {
    return from == null && to == null;
  }

  Expression channelFilter() {
    String name = Column.CHANNEL.columnName();
    if (channels.isEmpty() || channels.size() > Transaction.Key.MOST_IN_A_FILTER) {
      return Expressions.alwaysTrue();
    }

    Expression filter = Expressions.in(name, channels);
    for (String channel : channels) {
      filter = Expressions.or(filter, Expressions.startsWith(name, channel + "#"));
    }

    return filter;
  }

  /** The rows whose {@link #day} is among these. */
  Expression dayFilter() {
    if (hasAllDays()) {
      return Expressions.alwaysTrue();
    }

    String date = Column.TRADING_DATE.columnName();
    String published = Column.PUBLISH_NS.columnName();
    Expression dated = Expressions.alwaysTrue();
    Expression undated = Expressions.isNull(date);
    if (from != null) {
      dated = Expressions.greaterThanOrEqual(date, from.toString());
      undated = Expressions.and(undated, Expressions.greaterThanOrEqual(published, start(from)));
    }

    if (to != null) {
      dated = Expressions.and(dated, Expressions.lessThanOrEqual(date, to.toString()));
      undated = Expressions.and(undated, Expressions.lessThan(published, start(to.plusDays(1))));
    }

    return Expressions.or(dated, undated);
  }

  private static long start(LocalDate day) {
    long most = Long.MAX_VALUE / NANOS_PER_DAY;
    return Math.max(-most, Math.min(most, day.toEpochDay())) * NANOS_PER_DAY;
  }
}
