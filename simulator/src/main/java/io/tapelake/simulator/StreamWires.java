package io.tapelake.simulator;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.util.List;

/** Writes a day as files: ITCH as it comes, FIX as a log and OUCH as a capture. */
final class StreamWires implements Wires {
  private static final int BUFFER_BYTES = 1 << 16;

  private final DayStreams streams;
  private final Clock clock;
  private final OutputStream log;
  private final SoupCapture capture;
  private final FixTimes times = new FixTimes();
  private final StringBuilder body = new StringBuilder();
  private long sequence;

  private interface Write {
    void run() throws IOException;
  }

  StreamWires(DayStreams streams, LocalDate date) throws IOException {
    this.streams = streams;
    this.clock = new Clock(date);
    this.log = new BufferedOutputStream(streams.fix(), BUFFER_BYTES);
    this.capture = new SoupCapture(new BufferedOutputStream(streams.ouch(), BUFFER_BYTES));
    long start = clock.epochNanos(TradingDay.START);
    // An interval of zero, because the log has no heartbeats.
    message(start, "A", "98=0|108=0|141=Y|");
    capture.login(start, clock.day());
  }

  void finish() throws IOException {
    long end = clock.epochNanos(TradingDay.END);
    message(end, "5", "");
    log.flush();
    capture.end(end);
  }

  @Override
  public List<OutputStream> itch() {
    return List.of(streams.itch(), streams.secondItch());
  }

  @Override
  public void fix(long epochNanos, CharSequence fields) {
    unchecked(() -> message(epochNanos, "8", fields));
  }

  @Override
  public void ouchRequest(long epochNanos, ByteBuffer message) {
    unchecked(() -> capture.request(epochNanos, message));
  }

  @Override
  public void ouchReply(long epochNanos, ByteBuffer message) {
    unchecked(() -> capture.reply(epochNanos, message));
  }

  @Override
  public boolean isLive() {
    return false;
  }

  private void message(long epochNanos, String type, CharSequence fields) throws IOException {
    body.setLength(0);
    body.append("35=")
        .append(type)
        .append("|49=" + Simulation.FIX_SENDER + "|56=" + Simulation.FIX_TARGET + "|34=");
    times.append(body.append(++sequence).append("|52="), epochNanos).append('|').append(fields);
    byte[] bytes =
        ("8=FIX.4.4|9=" + body.length() + "|" + body)
            .replace('|', SOH)
            .getBytes(StandardCharsets.US_ASCII);
    int sum = 0;
    for (byte b : bytes) {
      sum += b;
    }

    log.write(bytes);
    log.write(
        ("10=" + Integer.toString(1000 + sum % 256).substring(1) + SOH + "\n")
            .getBytes(StandardCharsets.US_ASCII));
  }

  private static void unchecked(Write write) {
    try {
      write.run();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
