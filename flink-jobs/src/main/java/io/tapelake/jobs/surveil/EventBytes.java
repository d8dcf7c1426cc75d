package io.tapelake.jobs.surveil;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapelake.events.Column;
import io.tapelake.events.ColumnType;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;

/** An event on its way between two of one job's tasks. The form is never stored. */
@SuppressWarnings("EnumOrdinal")
final class EventBytes {
  private static final Column[] COLUMNS = Column.values();
  private static final EventTable[] TABLES = EventTable.values();

  private EventBytes() {}

  static byte[] of(Event event) throws IOException {
    DataOutputSerializer out = new DataOutputSerializer(256);
    out.writeByte(event.table().ordinal());
    for (Column column = event.first(); column != null; column = event.after(column)) {
      out.writeShort(column.ordinal());
      if (column.type().isNumber()) {
        out.writeLong(event.number(column));
      } else if (column.type().isRepeated()) {
        List<String> items = event.strings(column);
        out.writeInt(items.size());
        for (String item : items) {
          write(out, item.getBytes(UTF_8));
        }
      } else if (column.type() == ColumnType.BYTES) {
        write(out, Objects.requireNonNull(event.bytes(column)));
      } else {
        write(out, Objects.requireNonNull(event.string(column)).getBytes(UTF_8));
      }
    }

    return out.getCopyOfBuffer();
  }

  static Event event(byte[] bytes) throws IOException {
    DataInputDeserializer in = new DataInputDeserializer(bytes);
    Event event = new Event(TABLES[in.readByte()]);
    while (in.available() > 0) {
      Column column = COLUMNS[in.readShort()];
      switch (column.type()) {
        case LONG, INT, DECIMAL, DATE, TIMESTAMP, BOOLEAN -> event.set(column, in.readLong());
        case STRING -> event.set(column, text(in));
        case BYTES -> event.set(column, read(in));
        case LIST -> {
          for (int left = in.readInt(); left > 0; left--) {
            event.flag(text(in));
          }
        }
        case MAP -> {
          for (int left = in.readInt(); left > 0; left -= 2) {
            event.extra(text(in), text(in));
          }
        }
      }
    }

    return event;
  }

  private static void write(DataOutputSerializer out, byte[] bytes) throws IOException {
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  private static byte[] read(DataInputDeserializer in) throws IOException {
    byte[] bytes = new byte[in.readInt()];
    in.readFully(bytes);
    return bytes;
  }

  private static String text(DataInputDeserializer in) throws IOException {
    return new String(read(in), UTF_8);
  }
}
