package io.tapelake.ingest;

import io.tapelake.events.Channel;
import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import io.tapelake.events.channels.Counts;
import io.tapelake.events.channels.Destination;
import io.tapelake.events.v1.ChannelMarks;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Paces the rows on their way to a destination, and notes channels, flags and dead letters. */
final class Remarks implements Destination {
  private static final int MAX_REASONS = 5;

  private final Destination next;
  private final Throttle throttle;
  private final Runnable pause;
  private final Consumer<Channel> opening;
  private final Map<String, Long> flags = new HashMap<>();
  private final List<String> reasons = new ArrayList<>();
  private final SortedSet<LocalDate> days = new TreeSet<>();
  private long lastDay = Long.MIN_VALUE;

  Remarks(Destination next, Throttle throttle, Runnable pause, Consumer<Channel> opening) {
    this.next = next;
    this.throttle = throttle;
    this.pause = pause;
    this.opening = opening;
  }

  Outcome outcome(Counts counts, @Nullable String failure) {
    return new Outcome(counts, flags, reasons, days, failure);
  }

  @Override
  public void add(Channel channel, Event row) {
    if (row.has(Column.FLAGS)) {
      row.strings(Column.FLAGS).forEach(flag -> flags.merge(flag, 1L, Long::sum));
    }

    boolean isEvent = row.table() == EventTable.ORDERS || row.table() == EventTable.MARKET_DATA;
    if (isEvent && row.has(Column.TRADING_DATE) && row.number(Column.TRADING_DATE) != lastDay) {
      this.lastDay = row.number(Column.TRADING_DATE);
      days.add(LocalDate.ofEpochDay(lastDay));
    }

    String reason = row.string(Column.REASON);
    if (reason != null && reasons.size() < MAX_REASONS) {
      reasons.add(reason);
    }

    next.add(channel, row);
    throttle.pass(1);
  }

  @Override
  public void recall(Channel channel, Consumer<ChannelMarks> marks) {
    opening.accept(channel);
    next.recall(channel, marks);
  }

  @Override
  public void remember(Channel channel, ChannelMarks marks) {
    next.remember(channel, marks);
  }

  @Override
  public boolean isDue() {
    return next.isDue();
  }

  @Override
  public void commit() {
    next.commit();
  }

  @Override
  public void startCommit() {
    next.startCommit();
    // Afterwards, so that no row waits in memory meanwhile.
    pause.run();
  }
}
