package io.tapelake.events.channels;

import io.tapelake.events.Channel;
import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import io.tapelake.events.v1.ChannelMarks;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Keeps what is committed, and forgets the rest when a load is abandoned. */
final class MemoryDestination implements Destination {
  record Row(String channel, Event event) {}

  private final int messagesPerCommit;
  private final Map<Channel, List<ChannelMarks>> marks = new HashMap<>();
  private final List<Row> rows = new ArrayList<>();
  private final List<Runnable> waiting = new ArrayList<>();
  private int messages;

  MemoryDestination(int messagesPerCommit) {
    this.messagesPerCommit = messagesPerCommit;
  }

  void abandon() {
    waiting.clear();
  }

  List<Row> rows(EventTable table) {
    return rows.stream().filter(row -> row.event().table() == table).toList();
  }

  long receiptSum(Column column) {
    return rows(EventTable.RECEIPTS).stream().mapToLong(row -> row.event().number(column)).sum();
  }

  @Override
  public void recall(Channel channel, Consumer<ChannelMarks> sink) {
    marks.getOrDefault(channel, List.of()).forEach(sink);
  }

  @Override
  public void add(Channel channel, Event event) {
    Row row = new Row(channel.name(), event.copy());
    waiting.add(() -> rows.add(row));
  }

  @Override
  public void remember(Channel channel, ChannelMarks more) {
    waiting.add(() -> marks.computeIfAbsent(channel, unused -> new ArrayList<>()).add(more));
  }

  @Override
  public boolean isDue() {
    return ++messages % messagesPerCommit == 0;
  }

  @Override
  public void commit() {
    waiting.forEach(Runnable::run);
    waiting.clear();
  }
}
