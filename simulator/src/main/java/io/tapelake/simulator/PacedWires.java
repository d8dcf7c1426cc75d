package io.tapelake.simulator;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Appends a day's messages to the live feeds' logs at a steady rate. */
final class PacedWires implements Wires {
  private final List<MessageLog> logs;
  private final int rate;
  private final long start = System.nanoTime();
  private long sent;

  /** The logs are those of the two venues' ITCH, of OUCH and of FIX. */
  PacedWires(List<MessageLog> logs, int rate) {
    this.logs = logs;
    this.rate = rate;
  }

  @Override
  public List<OutputStream> itch() {
    return List.of(new Unframed(logs.get(0)), new Unframed(logs.get(1)));
  }

  @Override
  public void fix(long epochNanos, CharSequence fields) {
    add(logs.get(3), StandardCharsets.US_ASCII.encode(fields.toString()));
  }

  /** The live port is a mirror, which shows only the venue's side. */
  @Override
  public void ouchRequest(long epochNanos, ByteBuffer message) {}

  @Override
  public void ouchReply(long epochNanos, ByteBuffer message) {
    add(logs.get(2), message);
  }

  @Override
  public boolean isLive() {
    return true;
  }

  private void add(MessageLog log, ByteBuffer message) {
    long due = start + (long) (sent++ * (double) Clock.SECOND / rate);
    try {
      while (System.nanoTime() - due < 0) {
        if (Thread.currentThread().isInterrupted()) {
          throw new InterruptedIOException("The day was interrupted");
        }

        LockSupport.parkNanos(due - System.nanoTime());
      }

      log.add(message);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private final class Unframed extends OutputStream {
    private final MessageLog log;

    Unframed(MessageLog log) {
      this.log = log;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
      ByteBuffer frames = ByteBuffer.wrap(bytes, offset, length);
      while (frames.hasRemaining()) {
        int size = frames.getShort();
        add(log, frames.slice(frames.position(), size));
        frames.position(frames.position() + size);
      }
    }

    @Override
    public void write(int single) {
      throw new UnsupportedOperationException("Only whole messages can be sent");
    }
  }
}
