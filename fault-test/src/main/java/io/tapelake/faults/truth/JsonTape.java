package io.tapelake.faults.truth;

import java.time.LocalDate;
import java.util.Random;

/** One sender's day of requests to the HTTP feed. Not thread-safe. */
public final class JsonTape {
  private final Truth truth;
  private final LocalDate day;
  private final OrderFlow flow;
  private long sequence;

  public JsonTape(Truth truth, LocalDate day, long seed) {
    this.truth = truth;
    this.day = day;
    this.flow = new OrderFlow(truth, day, "H", new Random(seed));
  }

  /** The channel's name in the address. */
  public String name() {
    return "oms-" + day;
  }

  /** The body of a request that must be accepted. */
  public String events(int count) {
    StringBuilder body = new StringBuilder();
    for (int i = 0; i < count; i++) {
      body.append(line(flow.next()));
    }

    return body.toString();
  }

  /** The body of a request that busts a fill which stands. */
  public String bust() {
    return line(flow.nextBust());
  }

  /** The body of a request that must be refused. Call {@link #events} between two of these. */
  public String unreadable() {
    String line = "{\"text\":\"" + name() + " breaks off after " + sequence;
    truth.deadLetter(channel(), new Row().with("raw", line));
    return line + "\n";
  }

  private String line(OrderFlow.Event event) {
    sequence++;
    StringBuilder line = new StringBuilder("{\"sequence\":" + sequence);
    line.append(",\"ts_ns\":").append(Row.nanos(event.time()));
    line.append(field("event_type", event.type())).append(field("trading_date", day.toString()));
    for (String column : event.fields().columns()) {
      line.append(field(column, String.valueOf(event.fields().value(column))));
    }

    String raw = line.append('}').toString();
    truth.event(truth.orders, channel(), sequence, flow.expected(event).with("raw", raw));
    return raw + "\n";
  }

  private String channel() {
    return "http/" + name();
  }

  private static String field(String name, String value) {
    return ",\"" + name + "\":\"" + value + "\"";
  }
}
