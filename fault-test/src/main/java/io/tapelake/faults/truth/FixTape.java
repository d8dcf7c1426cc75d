package io.tapelake.faults.truth;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayOutputStream;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Random;

/** One day's log of both directions of a FIX 4.4 session. Not thread-safe. */
public final class FixTape {
  private static final String OUT = "FIRM>BROKER";
  private static final String IN = "BROKER>FIRM";
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuuMMdd-HH:mm:ss.SSSSSSSSS").withZone(ZoneOffset.UTC);
  private static final Map<String, String> TYPES =
      Map.of(
          "NEW", "150=0|39=0|",
          "CANCEL", "150=4|39=4|",
          "FILL", "150=F|39=1|",
          "CORRECTION", "150=G|39=1|",
          "BUST", "150=H|39=1|");
  private static final Map<String, Integer> TAGS =
      Map.ofEntries(
          Map.entry("account", 1),
          Map.entry("client_order_id", 11),
          Map.entry("exec_id", 17),
          Map.entry("ref_exec_id", 19),
          Map.entry("last_price", 31),
          Map.entry("last_quantity", 32),
          Map.entry("venue_order_id", 37),
          Map.entry("quantity", 38),
          Map.entry("limit_price", 44),
          Map.entry("side", 54),
          Map.entry("symbol", 55),
          Map.entry("text", 58),
          Map.entry("venue", 100),
          Map.entry("match_id", 880));

  private final Truth truth;
  private final LocalDate day;
  private final Random random;
  private final OrderFlow flow;
  private final Map<String, Long> sequences = new HashMap<>();
  private final ByteArrayOutputStream file = new ByteArrayOutputStream();

  public FixTape(Truth truth, LocalDate day, long seed) {
    this.truth = truth;
    this.day = day;
    this.random = new Random(seed);
    this.flow = new OrderFlow(truth, day, "F", random);
  }

  /** Adds this many events, with resends, a heartbeat and a broken line, and gives the log. */
  public byte[] grow(int events) {
    for (int i = 0; i < events; i++) {
      OrderFlow.Event event = flow.next();
      if (i == events / 2) {
        write(message(header("0", IN, nextSequence(IN), event.time())));
        truth.count(IN, "session_messages");
        breakOff(event.time());
      }

      add(event);
    }

    return file.toByteArray();
  }

  private void add(OrderFlow.Event event) {
    boolean isRequest = event.type().equals("NEW_REQUEST");
    String channel = isRequest ? OUT : IN;
    String type = isRequest ? "D" : "8";
    long sequence = nextSequence(channel);
    Instant sent = event.time().plusNanos(random.nextInt(1000));
    String body = TYPES.getOrDefault(event.type(), "") + body(event);
    byte[] raw = message(header(type, channel, sequence, sent) + body);
    write(raw);
    truth.event(
        truth.orders,
        channel,
        sequence,
        flow.expected(event)
            .with("message_type", type)
            .with("order_type", "LIMIT")
            .with("sending_ns", Row.nanos(sent))
            .with("raw", raw));

    if (event.type().equals("FILL") && random.nextInt(10) == 0) {
      String resend = "43=Y|122=" + TIME.format(sent) + "|";
      write(message(header(type, channel, sequence, sent.plusMillis(1)) + resend + body));
      truth.count(channel, "duplicates");
    }
  }

  private String body(OrderFlow.Event event) {
    StringBuilder body = new StringBuilder("40=2|60=" + TIME.format(event.time()) + "|");
    body.append("75=").append(DateTimeFormatter.BASIC_ISO_DATE.format(day)).append('|');
    for (String column : event.fields().columns()) {
      String value = Objects.requireNonNull(event.fields().value(column));
      String side = value.equals("BUY") ? "1" : "2";
      body.append(TAGS.get(column)).append('=');
      body.append(column.equals("side") ? side : value).append('|');
    }

    return body.toString();
  }

  private void breakOff(Instant time) {
    String start = "8=FIX.4.4|9=200|" + header("8", IN, nextSequence(IN), time) + "37=V";
    byte[] raw = start.replace('|', '\u0001').getBytes(US_ASCII);
    truth.deadLetter(IN, new Row().with("raw", raw).with("position", file.size()));
    write(raw);
  }

  private long nextSequence(String channel) {
    return sequences.merge(channel, 1L, Long::sum);
  }

  private void write(byte[] line) {
    file.writeBytes(line);
    file.write('\n');
  }

  private static String header(String type, String channel, long sequence, Instant sent) {
    return "35=%s|49=%s|34=%d|52=%s|"
        .formatted(type, channel.replace(">", "|56="), sequence, TIME.format(sent));
  }

  private static byte[] message(String fields) {
    String text = ("8=FIX.4.4|9=" + fields.length() + "|" + fields).replace('|', '\u0001');
    return (text + "10=%03d\u0001".formatted(text.chars().sum() % 256)).getBytes(US_ASCII);
  }
}
