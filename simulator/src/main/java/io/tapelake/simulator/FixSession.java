package io.tapelake.simulator;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Comparator;
import java.util.Locale;
import java.util.PriorityQueue;
import java.util.Queue;

/** Both directions of a FIX 4.4 session. Messages are planned in any order and written by time. */
final class FixSession {
  private static final String FIRM = "DEMOFIRM";
  private static final String BROKER = "DEMOBROKER";
  private static final char SOH = 1;
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuuMMdd-HH:mm:ss.SSSSSS", Locale.ROOT).withZone(ZoneOffset.UTC);

  private final OutputStream out;
  private final Queue<Planned> planned =
      new PriorityQueue<>(Comparator.comparing(Planned::time).thenComparingLong(Planned::number));
  private long plannedCount;
  private int firmSequence;
  private int brokerSequence;

  private record Planned(Instant time, long number, boolean fromFirm, String type, String fields) {}

  FixSession(OutputStream out) {
    this.out = new BufferedOutputStream(out, 1 << 16);
  }

  static String format(Instant time) {
    return TIME.format(time);
  }

  /** Each field ends with a vertical bar. */
  void fromFirm(Instant time, String type, String fields) {
    planned.add(new Planned(time, plannedCount++, true, type, fields));
  }

  void fromBroker(Instant time, String type, String fields) {
    planned.add(new Planned(time, plannedCount++, false, type, fields));
  }

  /** Writes what is planned before this time. Nothing earlier may be planned afterwards. */
  void writeUntil(Instant time) throws IOException {
    while (!planned.isEmpty() && planned.element().time().isBefore(time)) {
      write(planned.remove());
    }
  }

  void finish() throws IOException {
    writeUntil(Instant.MAX);
    out.flush();
  }

  private void write(Planned message) throws IOException {
    String route =
        message.fromFirm()
            ? "|49=" + FIRM + "|56=" + BROKER + "|34=" + ++firmSequence
            : "|49=" + BROKER + "|56=" + FIRM + "|34=" + ++brokerSequence;
    String body =
        "35=" + message.type() + route + "|52=" + format(message.time()) + "|" + message.fields();
    String summed = ("8=FIX.4.4|9=" + body.length() + "|" + body).replace('|', SOH);
    String checksum = Integer.toString(1000 + summed.chars().sum() % 256).substring(1);
    out.write((summed + "10=" + checksum + SOH + "\n").getBytes(StandardCharsets.US_ASCII));
  }
}
