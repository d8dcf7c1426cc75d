package io.tapelake.fix;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapelake.events.Channel;
import io.tapelake.events.Column;
import io.tapelake.events.DecodeOptions;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import io.tapelake.events.channels.Counts;
import io.tapelake.events.channels.Destination;
import io.tapelake.events.channels.Intake;
import io.tapelake.events.v1.ChannelMarks;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;

/** Stores what the real {@link Intake} passes on, and serves it as history, shuffled. */
final class Lake implements Destination, OrderHistory {
  final List<Event> orders = new ArrayList<>();
  int scans;

  private final Map<Channel, List<ChannelMarks>> marks = new HashMap<>();
  private int visible;

  Counts load(String log) {
    Intake intake = new Intake(this, "test.log", warning -> {});
    try {
      new FixLog(this).decode(stream(log), DecodeOptions.of("test.log"), intake);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }

    Counts counts = intake.finish();
    this.visible = orders.size();
    return counts;
  }

  /** Decodes against the history, and stores nothing. */
  Recording decode(String log) {
    return Recording.of(stream(log), DecodeOptions.of("test.log"), new FixLog(this));
  }

  List<String> column(Column column) {
    return orders.stream().map(event -> event.string(column)).toList();
  }

  @Override
  public void scan(String firstCompId, String secondCompId, Consumer<Event> sink) {
    List<Event> rows = new ArrayList<>(orders.subList(0, visible));
    Collections.shuffle(rows, new Random(scans++));
    for (Event row : rows) {
      List<String> ends = List.of(row.string(Column.SENDER), row.string(Column.TARGET));
      if (ends.containsAll(List.of(firstCompId, secondCompId))) {
        Event projected = row.copy();
        for (Column column : EventTable.ORDERS.columns()) {
          if (!COLUMNS.contains(column)) {
            projected.unset(column);
          }
        }

        sink.accept(projected);
      }
    }
  }

  @Override
  public void recall(Channel channel, Consumer<ChannelMarks> recalled) {
    marks.getOrDefault(channel, List.of()).forEach(recalled);
  }

  @Override
  public void add(Channel channel, Event row) {
    if (row.table() == EventTable.ORDERS) {
      orders.add(row.copy());
    }
  }

  @Override
  public void remember(Channel channel, ChannelMarks added) {
    marks.computeIfAbsent(channel, unused -> new ArrayList<>()).add(added);
  }

  @Override
  public boolean isDue() {
    return false;
  }

  @Override
  public void commit() {}

  private static InputStream stream(String log) {
    return new ByteArrayInputStream(log.getBytes(UTF_8));
  }
}
