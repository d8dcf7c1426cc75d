package io.tapelake.queries.day;

import io.tapelake.detection.Side;
import io.tapelake.events.Column;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.function.Consumer;
import org.apache.iceberg.data.Record;
import org.jspecify.annotations.Nullable;

/** A trading date of {@code market_data}, read once and then replayed a symbol at a time. */
public final class MarketDay implements AutoCloseable {
  private static final List<Column> COLUMNS =
      List.of(
          Column.TS_NS,
          Column.VENUE,
          Column.SYMBOL,
          Column.CURRENCY,
          Column.SEQUENCE,
          Column.EVENT_TYPE,
          Column.SIDE,
          Column.PRINTABLE,
          Column.ORDER_REFERENCE,
          Column.PREVIOUS_ORDER_REFERENCE,
          Column.MATCH_NUMBER,
          Column.PRICE,
          Column.QUANTITY);

  private record Match(Feed feed, long number) {}

  private final Spool spool = new Spool(Spool.USUAL_BYTES);
  private final List<Feed> feeds = new ArrayList<>();
  private final ByteBuffer scratch = ByteBuffer.allocate(Tick.BYTES);
  private final Set<Match> brokenAnywhere = new HashSet<>();
  private long reachedNs = Long.MIN_VALUE;

  private MarketDay() {}

  /**
   * Reads the rows that have a time and a venue.
   *
   * @param symbols null for all
   * @param observer sees each such row, with its place in Kafka
   */
  public static MarketDay read(
      Source marketData, LocalDate date, @Nullable Set<String> symbols, Consumer<Record> observer) {
    MarketDay day = new MarketDay();
    try {
      marketData.scan(
          Source.day(date, symbols),
          Source.names(COLUMNS),
          row -> {
            if (Fields.get(row, Column.TS_NS) instanceof Long tsNs
                && Fields.get(row, Column.VENUE) instanceof String venue) {
              day.add(row, tsNs, new Feed(venue, Fields.text(row, Column.CURRENCY)));
              observer.accept(row);
            }
          });
      return day;
    } catch (RuntimeException e) {
      day.close();
      throw e;
    }
  }

  public SortedSet<String> symbols() {
    return spool.keys();
  }

  /** Gives each venue's quotes in order of time. */
  public Replayed replay(String symbol, Consumer<Quote> quotes) {
    Map<Integer, VenueReplay> venues = new HashMap<>();
    long[] lastNs = {reachedNs};
    spool.read(
        symbol,
        item -> {
          Tick tick = Tick.read(ByteBuffer.wrap(item.bytes()));
          venues
              .computeIfAbsent(tick.feed(), feed -> new VenueReplay(feeds.get(feed), quotes))
              .apply(item.tsNs(), tick);
          lastNs[0] = Math.max(lastNs[0], item.tsNs());
        });

    List<Print> prints = new ArrayList<>();
    List<Print> broken = new ArrayList<>();
    for (VenueReplay venue : venues.values()) {
      venue.quote();
      for (Print print : venue.prints()) {
        boolean isBroken =
            venue.hasBroken(print.match())
                || brokenAnywhere.contains(new Match(print.feed(), print.match()));
        (isBroken ? broken : prints).add(print);
      }
    }

    prints.sort(Comparator.comparingLong(Print::tsNs));
    return new Replayed(
        prints, broken, lastNs[0], venues.values().stream().allMatch(VenueReplay::isComplete));
  }

  @Override
  public void close() {
    spool.close();
  }

  private void add(Record row, long tsNs, Feed feed) {
    Tick.Kind kind = Tick.Kind.of(Fields.text(row, Column.EVENT_TYPE));
    long other =
        Fields.number(
            row, kind == Tick.Kind.REPLACE ? Column.PREVIOUS_ORDER_REFERENCE : Column.MATCH_NUMBER);
    String symbol = Fields.text(row, Column.SYMBOL);
    if (symbol == null) {
      this.reachedNs = Math.max(reachedNs, tsNs);
      if (kind == Tick.Kind.BREAK && other != 0) {
        brokenAnywhere.add(new Match(feed, other));
      }

      return;
    }

    if (!feeds.contains(feed)) {
      feeds.add(feed);
    }

    boolean isPriced = Fields.get(row, Column.PRICE) != null;
    Tick tick =
        new Tick(
            feeds.indexOf(feed),
            Fields.number(row, Column.SEQUENCE),
            kind,
            isPriced ? Side.of(Fields.text(row, Column.SIDE)) : null,
            isPriced && Fields.get(row, Column.PRINTABLE) instanceof Boolean counts && counts,
            Fields.number(row, Column.ORDER_REFERENCE),
            other,
            Fields.number(row, Column.PRICE),
            Fields.number(row, Column.QUANTITY));
    spool.add(symbol, tsNs, tick.writeTo(scratch.clear()));
  }
}
