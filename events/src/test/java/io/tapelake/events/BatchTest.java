package io.tapelake.events;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.tapelake.events.v1.EventBatch;
import io.tapelake.events.v1.PackedColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class BatchTest {
  private static final long[] EXTREMES = {Long.MIN_VALUE, Long.MAX_VALUE, 0, -1};

  @Property(tries = 200, seed = "1")
  void givesBackTheEventsThatWerePacked(@ForAll EventTable table, @ForAll long seed) {
    Random random = new Random(seed);
    BatchBuilder builder = new BatchBuilder(table);
    for (int round = 0; round < 2; round++) {
      List<Event> events = events(table, random);
      events.forEach(builder::add);

      assertThat(parse(table, builder.take()).events().stream().map(EventValues::of))
          .containsExactlyElementsOf(events.stream().map(EventValues::of).toList());
    }
  }

  @Property(tries = 2000, seed = "2")
  void damagedBytesAreRefusedOrReadInFull(@ForAll long seed) {
    Random random = new Random(seed);
    BatchBuilder builder = new BatchBuilder(EventTable.MARKET_DATA);
    events(EventTable.MARKET_DATA, random).forEach(builder::add);
    byte[] bytes = builder.take().build().toByteArray();
    bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();

    Batch batch;
    try {
      batch = Batch.parse(EventTable.MARKET_DATA, bytes, "topic", 0, 0);
    } catch (BatchException e) {
      assertThat(e).hasMessageMatching("(?s)[a-z].*");
      return;
    }

    assertThat(batch.events()).hasSize(batch.rowCount());
  }

  @Test
  void derivesColumnsFromTheRecord() {
    BatchBuilder builder = new BatchBuilder(EventTable.ORDERS);
    builder.add(new Event(EventTable.ORDERS).set(Column.TS_NS, -1));
    byte[] value = builder.take().setChannel("A>B").setPublishNs(9).build().toByteArray();

    Batch batch = Batch.parse(EventTable.ORDERS, value, "topic", 3, 77);

    assertThat(batch.column(Column.TS).value(0)).isEqualTo(-1);
    assertThat(batch.column(Column.PUBLISH_NS).value(0)).isEqualTo(9);
    assertThat(batch.column(Column.KAFKA_PARTITION).value(0)).isEqualTo(3);
    assertThat(batch.column(Column.KAFKA_OFFSET).value(0)).isEqualTo(77);
    assertThat(batch.entry((int) batch.column(Column.CHANNEL).value(0)).toStringUtf8())
        .isEqualTo("A>B");
  }

  @Test
  void readsABatchThatAnotherProgramPackedFromTheContract() {
    EventBatch.Builder packed =
        header(3)
            .addDictionary(ByteString.copyFromUtf8("AAPL"))
            .addColumns(PackedColumn.newBuilder().setName("symbol").addCodes(0))
            .addColumns(
                PackedColumn.newBuilder()
                    .setName("ts_ns")
                    .setPresent(ByteString.copyFrom(new byte[] {0b101}))
                    .addDeltas(100)
                    .addDeltas(-1));

    assertThat(parse(EventTable.ORDERS, packed).events().stream().map(Event::toString))
        .containsExactly(
            "orders{ts_ns=100, symbol=AAPL}",
            "orders{symbol=AAPL}",
            "orders{ts_ns=99, symbol=AAPL}");
  }

  @Test
  void refusesALaterContractRatherThanDropItsColumns() {
    assertThatThrownBy(() -> parse(EventTable.ORDERS, header(0).setContractVersion(2)))
        .isInstanceOf(BatchException.NewerContract.class)
        .hasMessageContaining("contract version 2");
  }

  @Test
  void refusesAnotherTablesBatch() {
    assertThatThrownBy(() -> parse(EventTable.MARKET_DATA, header(0)))
        .hasMessage("it is not a batch of market_data");
  }

  @Test
  void refusesTooManyRows() {
    assertThatThrownBy(() -> parse(EventTable.ORDERS, header(65_537)))
        .hasMessage("it has more than 65536 rows");
  }

  @Test
  void refusesAPriceThatItsColumnCannotHold() {
    EventBatch.Builder packed =
        header(1)
            .addColumns(
                PackedColumn.newBuilder().setName("limit_price").addDeltas(Decimals.MAX + 1));

    assertThatThrownBy(() -> parse(EventTable.ORDERS, packed))
        .isInstanceOf(BatchException.class)
        .hasMessageContaining("limit_price");
  }

  private static EventBatch.Builder header(int rows) {
    return EventBatch.newBuilder().setContractVersion(1).setTable("orders").setRowCount(rows);
  }

  private static Batch parse(EventTable table, EventBatch.Builder batch) {
    return Batch.parse(table, batch.build().toByteArray(), "topic", 0, 0);
  }

  private static List<Event> events(EventTable table, Random random) {
    List<Event> events = new ArrayList<>();
    for (int i = random.nextInt(20); i >= 0; i--) {
      events.add(new Event(table));
    }

    for (Column column : table.columns()) {
      int fifthsPresent = column.isDerived() ? 0 : random.nextInt(6);
      long constant = random.nextLong();
      boolean varies = random.nextBoolean();
      for (Event event : events) {
        if (random.nextInt(5) < fifthsPresent) {
          fill(event, column, varies ? random : new Random(constant));
        }
      }
    }

    return events;
  }

  private static void fill(Event event, Column column, Random random) {
    String text = List.of("", "a", "é", "株\uD83D\uDE00").get(random.nextInt(4));
    switch (column.type()) {
      case LONG, TIMESTAMP ->
          event.set(column, random.nextBoolean() ? random.nextLong() : EXTREMES[random.nextInt(4)]);
      case INT -> event.set(column, random.nextInt());
      case DATE -> event.set(column, random.nextInt(50_000));
      case DECIMAL -> event.set(column, random.nextLong(-Decimals.MAX, Decimals.MAX));
      case BOOLEAN -> event.set(column, random.nextBoolean());
      case STRING -> event.set(column, text);
      case BYTES -> event.set(column, new byte[] {(byte) random.nextInt(), 0});
      case LIST -> event.flag("FLAG_" + random.nextInt(2)).flag("FLAG_" + random.nextInt(2));
      case MAP -> event.extra("1", text).extra(text, "");
    }
  }
}
