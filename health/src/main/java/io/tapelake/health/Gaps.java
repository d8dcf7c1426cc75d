package io.tapelake.health;

import io.tapelake.events.Column;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/**
 * The gaps that nothing has filled since.
 *
 * <p>A receipt's range may span a gap without filling it. So each gap is widened to a stretch of
 * numbers that no receipt crosses, and the messages received there are counted.
 */
final class Gaps {
  private static final int MOST_FILTERS = 50;
  private static final Comparator<Receipt> BY_NUMBER = Comparator.comparingLong(Receipt::first);

  private record Key(String channel, @Nullable LocalDate day) {
    static Key of(Receipt receipt) {
      return new Key(receipt.channel(), receipt.day());
    }
  }

  /** Gaps and receipts whose ranges are chained together by overlaps. */
  private static final class Stretch {
    final List<Receipt> gaps = new ArrayList<>();
    final List<Receipt> receipts = new ArrayList<>();
    final long first;
    long last;

    Stretch(long first) {
      this.first = first;
      this.last = first;
    }
  }

  private final Limits limits;
  private final List<Stretch> stretches = new ArrayList<>();
  private boolean isCut;

  private Gaps(Limits limits) {
    this.limits = limits;
  }

  static Gaps read(Table table, Instant since, Limits limits, Duration budget) {
    Gaps found = new Gaps(limits);
    List<Receipt> gaps = new ArrayList<>();
    Expression isGap =
        Expressions.and(
            Scans.publishedSince(since), Expressions.greaterThan(Column.MISSING.columnName(), 0L));
    found.isCut =
        !Scans.read(table, Receipt.COLUMNS, isGap, budget, row -> gaps.add(Receipt.of(row)));

    List<Stretch> stretches = stretches(gaps);
    for (int known = 0; !stretches.isEmpty() && !found.isCut; ) {
      List<Receipt> all = new ArrayList<>(gaps);
      Expression filter =
          Expressions.and(
              overlapping(stretches), Expressions.greaterThan(Column.MESSAGES.columnName(), 0L));
      found.isCut =
          !Scans.read(table, Receipt.COLUMNS, filter, budget, row -> all.add(Receipt.of(row)));
      if (found.isCut) {
        stretches = stretches(gaps);
        break;
      }

      stretches = stretches(all);
      int members = stretches.stream().mapToInt(stretch -> stretch.receipts.size()).sum();
      if (members == known) {
        break;
      }
      known = members;
    }
    found.stretches.addAll(stretches);
    return found;
  }

  void report(Instant recent, int most, Report report) {
    if (isCut) {
      report.note("There was no time to read all about the gaps: some may be left out, or filled.");
    }

    Map<String, List<Stretch>> open = new TreeMap<>();
    for (Stretch stretch : stretches) {
      if (missing(stretch) > 0) {
        open.computeIfAbsent(stretch.gaps.get(0).channel(), unused -> new ArrayList<>())
            .add(stretch);
      }
    }

    int harmless = 0;
    for (Map.Entry<String, List<Stretch>> channel : open.entrySet()) {
      long missing = 0;
      long ofFeeds = 0;
      List<String> ranges = new ArrayList<>();
      for (Stretch stretch : channel.getValue()) {
        missing += missing(stretch);
        if (stretch.gaps.stream()
            .anyMatch(
                gap -> limits.feedOf(gap.input()) != null && !gap.published().isBefore(recent))) {
          ofFeeds += missing(stretch);
        }
        stretch.gaps.forEach(gap -> ranges.add(range(gap)));
      }

      Row row =
          new Row(Kind.GAP, channel.getKey())
              .set(Figure.HEALTHY, true)
              .set(Figure.MISSING, missing)
              .set(Figure.EXAMPLES, Words.examples(ranges));
      if (ofFeeds > limits.maxMissing()) {
        report.fail(
            report.add(row),
            Check.GAP,
            "Channel %s lacks %s among the numbers %s; load a capture or log that has them."
                .formatted(
                    channel.getKey(), Words.count(missing, "message"), Words.examples(ranges)));
      } else if (++harmless <= most) {
        report.add(row);
      }
    }
    if (harmless > most) {
      report.note(
          "The gaps of "
              + Words.count(harmless - most, "more channel")
              + " are not shown; `status --all` shows all.");
    }
  }

  private long missing(Stretch stretch) {
    long recorded = stretch.gaps.stream().mapToLong(Receipt::missing).sum();
    String input = stretch.gaps.get(0).input();
    WatchedFeed feed = limits.feedOf(input);
    if (feed != null && feed.reusesNumbers()) {
      // Only a log can fill it, and a log adds only the messages that the session lacked.
      Instant seen = stretch.gaps.get(0).published();
      long loaded =
          stretch.receipts.stream()
              .filter(
                  receipt -> !receipt.input().equals(input) && receipt.published().isAfter(seen))
              .filter(
                  receipt ->
                      stretch.gaps.stream()
                          .anyMatch(
                              gap ->
                                  gap.first() <= receipt.last() && receipt.first() <= gap.last()))
              .mapToLong(Gaps::numbered)
              .sum();
      return Math.max(0, recorded - loaded);
    }

    long received = stretch.receipts.stream().mapToLong(Gaps::numbered).sum();
    return Math.max(0, Math.min(recorded, stretch.last - stretch.first + 1 - received));
  }

  private static long numbered(Receipt receipt) {
    return Math.min(
        receipt.messages() - receipt.duplicates(), receipt.last() - receipt.first() + 1);
  }

  private static String range(Receipt gap) {
    return gap.first()
        + (gap.last() == gap.first() ? "" : "-" + gap.last())
        + (gap.day() == null ? "" : " of " + gap.day());
  }

  /** Those that have a gap. */
  private static List<Stretch> stretches(List<Receipt> receipts) {
    Map<Key, Stretch> latest = new HashMap<>();
    List<Stretch> stretches = new ArrayList<>();
    for (Receipt receipt : receipts.stream().sorted(BY_NUMBER).toList()) {
      Stretch stretch = latest.get(Key.of(receipt));
      if (stretch == null || receipt.first() > stretch.last) {
        stretch = new Stretch(receipt.first());
        latest.put(Key.of(receipt), stretch);
        stretches.add(stretch);
      }
      stretch.last = Math.max(stretch.last, receipt.last());
      (receipt.missing() > 0 ? stretch.gaps : stretch.receipts).add(receipt);
    }
    stretches.removeIf(stretch -> stretch.gaps.isEmpty());
    return stretches;
  }

  private static Expression overlapping(List<Stretch> stretches) {
    if (stretches.size() > MOST_FILTERS) {
      Set<String> channels =
          stretches.stream()
              .map(stretch -> stretch.gaps.get(0).channel())
              .collect(Collectors.toSet());
      return Expressions.and(
          Expressions.in(Column.CHANNEL.columnName(), channels),
          Expressions.notNull(Column.FIRST_SEQUENCE.columnName()));
    }

    Expression any = Expressions.alwaysFalse();
    for (Stretch stretch : stretches) {
      Receipt gap = stretch.gaps.get(0);
      String date = Column.TRADING_DATE.columnName();
      any =
          Expressions.or(
              any,
              Expressions.and(
                  Expressions.equal(Column.CHANNEL.columnName(), gap.channel()),
                  gap.day() == null
                      ? Expressions.isNull(date)
                      : Expressions.equal(date, gap.day().toString()),
                  Expressions.notNull(Column.FIRST_SEQUENCE.columnName()),
                  Expressions.lessThanOrEqual(Column.FIRST_SEQUENCE.columnName(), stretch.last),
                  Expressions.greaterThanOrEqual(
                      Column.LAST_SEQUENCE.columnName(), stretch.first)));
    }
    return any;
  }
}
