package io.tapelake.jobs.surveil;

import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import io.tapelake.jobs.surveil.Messages.Pack;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Gathers events on their way between two of one job's tasks. Each text is held once, and each row
 * can be read without the others. The form is never stored.
 */
@SuppressWarnings("EnumOrdinal")
final class Packer {
  private static final Column[] COLUMNS = Column.values();
  private static final EventTable[] TABLES = EventTable.values();

  // A row is its size, time, table and channel, and then each column's number and value.
  private static final int TIME_AT = Integer.BYTES;
  private static final int TABLE_AT = TIME_AT + Long.BYTES;
  private static final int CHANNEL_AT = TABLE_AT + 1;
  private static final int COLUMNS_AT = CHANNEL_AT + Integer.BYTES;

  private final Map<String, Integer> codes = new HashMap<>();
  private final List<String> texts = new ArrayList<>();
  private ByteBuffer rows = ByteBuffer.allocate(256);
  private int textBytes;

  /** One event of a pack. */
  record Row(Pack pack, ByteBuffer bytes, int at, long tsNs) {
    EventTable table() {
      return TABLES[bytes.get(at + TABLE_AT)];
    }

    String channel() {
      return pack.texts()[bytes.getInt(at + CHANNEL_AT)];
    }

    /** Refills an event of this row's table. */
    Event fill(Event event) {
      event.clear();
      int end = at + bytes.getInt(at);
      bytes.position(at + COLUMNS_AT);
      while (bytes.position() < end) {
        Column column = COLUMNS[bytes.getShort()];
        switch (column.type()) {
          case LONG, INT, DECIMAL, DATE, TIMESTAMP, BOOLEAN -> event.set(column, bytes.getLong());
          case STRING -> event.set(column, text());
          case LIST -> {
            for (int left = bytes.getInt(); left > 0; left--) {
              event.flag(text());
            }
          }
          case MAP -> {
            for (int left = bytes.getInt(); left > 0; left -= 2) {
              event.extra(text(), text());
            }
          }
          case BYTES -> throw unpackable(column);
        }
      }

      return event;
    }

    private String text() {
      return pack.texts()[bytes.getInt()];
    }
  }

  /** The events of a pack, as they were added. */
  static List<Row> rows(Pack pack) {
    ByteBuffer bytes = ByteBuffer.wrap(pack.rows());
    List<Row> rows = new ArrayList<>();
    for (int at = 0; at < bytes.limit(); at += bytes.getInt(at)) {
      rows.add(new Row(pack, bytes, at, bytes.getLong(at + TIME_AT)));
    }

    return rows;
  }

  /** Takes an event without {@code raw}, and the time by which it will be sorted. */
  void add(Event event, String channel, long tsNs) {
    int start = rows.position();
    room(COLUMNS_AT).putInt(0).putLong(tsNs).put((byte) event.table().ordinal());
    addText(channel);
    for (Column column = event.first(); column != null; column = event.after(column)) {
      room(Short.BYTES + Long.BYTES).putShort((short) column.ordinal());
      switch (column.type()) {
        case LONG, INT, DECIMAL, DATE, TIMESTAMP, BOOLEAN -> rows.putLong(event.number(column));
        case STRING -> addText(Objects.requireNonNull(event.string(column)));
        case LIST, MAP -> {
          rows.putInt(event.strings(column).size());
          event.strings(column).forEach(this::addText);
        }
        case BYTES -> throw unpackable(column);
      }
    }

    rows.putInt(start, rows.position() - start);
  }

  /** Roughly the size of the pack so far. */
  int bytes() {
    return rows.position() + textBytes;
  }

  Pack pack() {
    byte[] bytes = new byte[rows.position()];
    rows.get(0, bytes);
    return new Pack(texts.toArray(String[]::new), bytes);
  }

  private void addText(String text) {
    Integer code = codes.get(text);
    if (code == null) {
      code = texts.size();
      codes.put(text, code);
      texts.add(text);
      textBytes += text.length();
    }

    room(Integer.BYTES).putInt(code);
  }

  private ByteBuffer room(int bytes) {
    if (rows.remaining() < bytes) {
      this.rows = ByteBuffer.allocate(rows.capacity() * 2).put(rows.flip());
    }

    return rows;
  }

  private static IllegalArgumentException unpackable(Column column) {
    return new IllegalArgumentException("Cannot pack " + column.columnName() + ": it is binary");
  }
}
