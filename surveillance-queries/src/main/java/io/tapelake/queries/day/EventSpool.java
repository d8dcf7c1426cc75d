package io.tapelake.queries.day;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.SortedSet;
import java.util.function.Consumer;

/** Sorts events of {@code orders} by symbol, time, channel and sequence, in bounded memory. */
public final class EventSpool implements AutoCloseable {
  /** The columns that are kept. */
  static final List<Column> COLUMNS =
      EventTable.ORDERS.columns().stream()
          .filter(column -> !column.isDerived() && column != Column.RAW && column != Column.TEXT)
          .toList();

  private static final byte END = -1;

  private final Spool spool = new Spool(Spool.USUAL_BYTES);

  public void add(Event event, String channel) {
    spool.add(Fields.text(event, Column.SYMBOL), Fields.time(event), pack(event, channel));
  }

  /** Sorted. The empty text stands for the events that have none. */
  public SortedSet<String> symbols() {
    return spool.keys();
  }

  public void read(String symbol, Consumer<Event> events) {
    spool.read(symbol, item -> events.accept(unpack(ByteBuffer.wrap(item.bytes()))));
  }

  @Override
  public void close() {
    spool.close();
  }

  private static ByteBuffer pack(Event event, String channel) {
    int size = 2 * Long.BYTES + room(channel);
    for (Column column : COLUMNS) {
      size += 1 + Long.BYTES;
      if (column.type().isRepeated()) {
        size += event.strings(column).stream().mapToInt(EventSpool::room).sum();
      } else if (!column.type().isNumber()) {
        size += room(Fields.text(event, column));
      }
    }

    // These two come first, since the spool settles ties of time by the bytes.
    ByteBuffer bytes = put(ByteBuffer.allocate(size), channel);
    bytes.putLong(event.has(Column.SEQUENCE) ? event.number(Column.SEQUENCE) : 0);
    for (int index = 0; index < COLUMNS.size(); index++) {
      Column column = COLUMNS.get(index);
      if (event.has(column)) {
        bytes.put((byte) index);
        if (column.type().isNumber()) {
          bytes.putLong(event.number(column));
        } else if (column.type().isRepeated()) {
          bytes.putInt(event.strings(column).size());
          event.strings(column).forEach(text -> put(bytes, text));
        } else {
          put(bytes, Fields.text(event, column));
        }
      }
    }

    return bytes.put(END);
  }

  private static Event unpack(ByteBuffer bytes) {
    Event event = new Event(EventTable.ORDERS);
    bytes.position(Integer.BYTES + bytes.getInt(0) + Long.BYTES);
    for (byte index = bytes.get(); index != END; index = bytes.get()) {
      Column column = COLUMNS.get(index);
      if (column.type().isNumber()) {
        event.set(column, bytes.getLong());
      } else if (column == Column.FLAGS) {
        for (int left = bytes.getInt(); left > 0; left--) {
          event.flag(text(bytes));
        }
      } else if (column == Column.EXTRA) {
        for (int left = bytes.getInt(); left > 0; left -= 2) {
          event.extra(text(bytes), text(bytes));
        }
      } else {
        event.set(column, text(bytes));
      }
    }

    return event;
  }

  private static int room(String text) {
    return Integer.BYTES + 3 * text.length();
  }

  private static ByteBuffer put(ByteBuffer bytes, String text) {
    byte[] encoded = text.getBytes(UTF_8);
    return bytes.putInt(encoded.length).put(encoded);
  }

  private static String text(ByteBuffer bytes) {
    byte[] encoded = new byte[bytes.getInt()];
    bytes.get(encoded);
    return new String(encoded, UTF_8);
  }
}
