package io.tapelake.jobs.surveil;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.detection.EventOrder;
import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import io.tapelake.jobs.surveil.Messages.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class SpansTest {
  private record Given(Event event, String channel) {}

  private final Random random = new Random(1);

  @Test
  void rowsInAnyOrderComeBackWholeAndInEventOrder() {
    List<Given> given = new ArrayList<>();
    Map<Long, List<Span>> pieces = new TreeMap<>();
    Spans spans =
        new Spans(
            piece -> pieces.computeIfAbsent(piece.span(), key -> new ArrayList<>()).add(piece));
    for (int sequence = 0; sequence < 3_000; sequence++) {
      // The first rows overfill one span. The others jump about, to before 1970 too.
      Event event = draw(sequence < 500 ? random.nextInt(10) : random.nextInt(-200, 2_000));
      Given row = new Given(event.set(Column.SEQUENCE, sequence), "feed " + random.nextInt(3));
      given.add(row);
      spans.add("ACME", row.event(), row.channel());
    }

    spans.flush();
    List<String> found = new ArrayList<>();
    RowSorter sorter = new RowSorter();
    for (List<Span> span : pieces.values()) {
      span.forEach(piece -> sorter.add(piece.events()));
      sorter.drain((event, channel) -> found.add(channel + event));
    }

    given.sort((a, b) -> EventOrder.compare(a.event(), a.channel(), b.event(), b.channel()));
    assertThat(found).isEqualTo(given.stream().map(row -> row.channel() + row.event()).toList());
  }

  private Event draw(int second) {
    Event event = new Event(random.nextBoolean() ? EventTable.ORDERS : EventTable.MARKET_DATA);
    if (random.nextInt(200) > 0) {
      event.set(Column.TS_NS, TimeUnit.SECONDS.toNanos(second));
    }

    if (random.nextBoolean()) {
      event.set(Column.QUANTITY, random.nextInt()).set(Column.SIDE, "BUY");
    }

    if (random.nextInt(4) == 0) {
      event.flag("ONE").flag("TWO").extra("note", "é".repeat(random.nextInt(300)));
    }

    return event;
  }
}
