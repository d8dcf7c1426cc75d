package io.tapelake.cli;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;

/** The ITCH file and FIX log of one spoof, whose names would be code if they were not kept text. */
final class SpoofedDay {
  static final LocalDate DAY = LocalDate.of(2025, 6, 12);
  static final String VENUE = "EVID";
  static final String SYMBOL = "O'NEIL";
  static final String ACCOUNT = "=1+1<b>'";
  static final String TRADER = "Zq7Xk9Wv";

  private static final long TEN_O_CLOCK_MS = 36_000_000;

  /**
   * @param firstId is added to each order reference
   * @param feedLagNs how much later the feed stamps an event than the FIX session does
   */
  record Names(
      LocalDate day, String venue, String symbol, String account, long firstId, long feedLagNs) {}

  private final Names names;
  private final ByteArrayOutputStream itch = new ByteArrayOutputStream();
  private final StringBuilder fix = new StringBuilder();
  private int sequence;

  SpoofedDay() {
    this(new Names(DAY, VENUE, SYMBOL, ACCOUNT, 0, 0));
  }

  /** Times are milliseconds from 10:00 on a New York summer's day. A pack starts at -30,000. */
  SpoofedDay(Names names) {
    this.names = names;
    add(-60_000, 1, 'B', 100, 1000);
    add(-59_000, 2, 'B', 300, 999);
    add(-58_000, 3, 'S', 200, 1005);
    add(-57_000, 4, 'S', 900, 1009);
    add(-56_000, 5, 'S', 700, 1004);
    write(message('U', 35, -55_000).putLong(id(4)).putLong(id(6)).putInt(400).putInt(100_600));
    write(message('X', 23, -54_000).putLong(id(2)).putInt(50));
    write(message('D', 19, -53_000).putLong(id(5)));

    add(0, 7, 'B', 5000, 1001);
    report(0, 7, "11=bait|150=0|39=0|54=1|38=5000|44=10.01|151=5000|14=0");
    add(200, 8, 'S', 100, 1003);
    report(200, 8, "11=real|150=0|39=0|54=2|38=100|44=10.03|151=100|14=0");
    write(message('E', 31, 500).putLong(id(8)).putInt(100).putLong(77));
    report(500, 8, "11=real|150=F|39=2|54=2|38=100|44=10.03|32=100|31=10.03|151=0|14=100");
    write(message('D', 19, 700).putLong(id(7)));
    report(700, 7, "11=bait|150=4|39=4|54=1|38=5000|44=10.01|151=0|14=0|58=<script>x</script>");
    add(60_000, 9, 'B', 100, 998);
  }

  Path writeItch(Path folder) throws IOException {
    return Files.write(
        folder.resolve(names.day() + ".venue-" + names.venue() + ".itch"), itch.toByteArray());
  }

  Path writeLog(Path folder) throws IOException {
    return Files.writeString(folder.resolve("spoof.log"), fix);
  }

  /** Makes the log longer by a bust of the fill. */
  SpoofedDay busted() {
    report(900_000, 8, "11=real|150=H|19=E3|39=4|54=2|38=100|32=100|31=10.03|151=0|14=0");
    return this;
  }

  void add(long ms, long reference, char side, int shares, int cents) {
    write(
        message('A', 36, ms)
            .putLong(id(reference))
            .put((byte) side)
            .putInt(shares)
            .put("%-8s".formatted(names.symbol()).getBytes(StandardCharsets.US_ASCII))
            .putInt(cents * 100));
  }

  private ByteBuffer message(char type, int length, long ms) {
    // The tracking number is the upper two bytes of the long.
    return ByteBuffer.allocate(2 + length)
        .putShort((short) length)
        .put((byte) type)
        .putShort((short) names.day().getDayOfMonth())
        .putLong((TEN_O_CLOCK_MS + ms) * 1_000_000 + names.feedLagNs());
  }

  private void write(ByteBuffer message) {
    itch.write(message.array(), message.arrayOffset(), message.capacity());
  }

  private void report(long ms, long reference, String fields) {
    String time =
        DateTimeFormatter.ofPattern("uuuuMMdd-HH:mm:ss.SSS")
            .format(names.day().atTime(14, 0).plus(ms, ChronoUnit.MILLIS));
    sequence++;
    String venue = names.venue();
    fix.append("8=FIX.4.4|9=0|35=8|49=%1$sVENUE|56=%1$sFIRM|".formatted(venue))
        .append(
            "34=%1$d|52=%2$s|60=%2$s|17=E%1$d|37=%3$d|".formatted(sequence, time, id(reference)))
        .append("%s|55=%s|40=2|100=%s|".formatted(fields, names.symbol(), venue))
        .append("1=%s|453=1|448=%s|447=D|452=11|10=000|\n".formatted(names.account(), TRADER));
  }

  private long id(long reference) {
    return names.firstId() + reference;
  }
}
