package io.tapelake.http;

import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.Origin;
import java.util.ArrayList;
import java.util.List;

/** A request's body, read into events in rising order and the lines that are none. */
final class Body implements Format.Parts {
  /** A good line. Its warnings grow as its order is looked for. */
  record Line(int number, int offset, long fingerprint, Event event, List<String> warnings) {
    long sequence() {
      return event.number(Column.SEQUENCE);
    }
  }

  /** A line that makes the request fail. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Fault(Remark remark, int offset, long sequence, byte[] raw) {}

  private final Format format;
  private final List<Line> lines = new ArrayList<>();
  private final List<Fault> faults = new ArrayList<>();

  private Body(Format format) {
    this.format = format;
  }

  static Body read(Format format, byte[] bytes) throws Refusal {
    Body body = new Body(format);
    format.split(bytes, body);
    return body;
  }

  List<Line> lines() {
    return lines;
  }

  /** Reading stops at {@link Limits#LISTED} of them. */
  List<Fault> faults() {
    return faults;
  }

  @Override
  public boolean event(int line, int offset, byte[] raw) throws Refusal {
    if (lines.size() == Limits.EVENTS) {
      throw Refusal.tooLarge(Limits.EVENTS + " events");
    }

    try {
      lines.add(line(line, offset, raw));
    } catch (BadRow e) {
      rest(line, offset, raw, String.valueOf(e.getMessage()));
    }

    return faults.size() < Limits.LISTED;
  }

  @Override
  public void rest(int line, int offset, byte[] raw, String cause) {
    faults.add(new Fault(new Remark(line, cause), offset, Origin.UNKNOWN, raw));
  }

  private Line line(int number, int offset, byte[] raw) throws BadRow {
    if (raw.length > Limits.EVENT_BYTES) {
      throw new BadRow("it has more than " + Limits.EVENT_BYTES + " bytes");
    }

    Row row = format.read(raw);
    List<String> warnings = new ArrayList<>();
    Event event =
        Translator.translate(row, warnings::add)
            .set(Column.PROTOCOL, format.protocol())
            .set(Column.RAW, raw);
    Line line = new Line(number, offset, row.fingerprint(), event, warnings);
    long before = lines.isEmpty() ? Origin.UNKNOWN : lines.get(lines.size() - 1).sequence();
    if (line.sequence() <= before) {
      throw new BadRow(
          "sequence " + line.sequence() + " follows " + before + ", but the numbers must rise");
    }

    return line;
  }
}
