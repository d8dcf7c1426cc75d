package io.tapelake.nasdaq;

import io.tapelake.events.MessageSink;
import io.tapelake.events.Origin;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Both directions of a captured TCP connection that may carry SoupBinTCP. */
final class SoupConnection {
  private final CaptureLoad load;
  private final Side low;
  private final Side high;
  private @Nullable Side server;
  private boolean carriesItch;
  private boolean carriesOuch;

  // Null while the server's messages have no known numbers.
  private @Nullable String session;
  private long sequence;
  private @Nullable ItchSession itch;
  private OuchAccount.Twins twins = new OuchAccount.Twins();

  /** Takes each end as its address and port in one number. */
  SoupConnection(CaptureLoad load, long lowEnd, long highEnd) {
    this.load = load;
    this.low = new Side(lowEnd);
    this.high = new Side(highEnd);
  }

  boolean isSoup() {
    return server != null;
  }

  /** Whether a SYN from this end starts another connection between the same ports. */
  boolean isReplacedBy(long from, int firstByte) {
    return side(from).stream.isOtherThan(firstByte);
  }

  void accept(long from, int tcpSequence, Slice payload, Arrival arrival) {
    Side side = side(from);
    side.latest = arrival;
    if (isSoup() && payload.length() > 0 && side.stream.precedesStart(tcpSequence)) {
      side.unreadable("they were sent before the first that the capture shows", payload.copy());
    }

    long noise = side.framer.noiseBytes();
    side.stream.accept(tcpSequence, payload, arrival);
    if (!isSoup() && side.framer.noiseBytes() > noise) {
      load.skip(MessageSink.Skip.OTHER, arrival);
    }
  }

  /** Hands on what still waits. If the file may yet grow, an unfinished packet is cut short. */
  void finish(boolean endOfFile) {
    low.finish(endOfFile);
    high.finish(endOfFile);
  }

  private Side side(long end) {
    return end == low.end ? low : high;
  }

  private void data(int type, Slice message, Side from, Arrival arrival) {
    if (!carriesItch && !carriesOuch) {
      String protocol = load.protocol();
      boolean ouch = Soup.isOuch(type, message);
      carriesItch = !ouch && (Soup.isItch(type, message) || "itch".equals(protocol));
      carriesOuch = ouch;
    }

    String numbered = type == Soup.SEQUENCED ? session : null;
    long number = numbered == null ? Origin.UNKNOWN : sequence++;
    if (carriesItch && type == Soup.SEQUENCED) {
      if (itch == null || numbered == null) {
        itch = load.itch(numbered, arrival);
      }

      if (number > itch.next() && itch.next() > 1) {
        load.sink().gap(itch.channel(), itch.next(), number - 1);
      }

      load.noteMessage();
      itch.accept(number, message, arrival, load.sink());
    } else if (carriesItch) {
      load.sink().skipped(from.origin(type), MessageSink.Skip.OTHER);
    } else {
      OuchAccount account = load.account(Objects.requireNonNull(server).address(), arrival);
      if (numbered != null) {
        twins = load.twins(account, numbered, number, twins);
      }

      account.accept(type, message, twins, numbered, number, arrival, load.sink());
      load.judge(account, arrival);
    }
  }

  private void loseCount() {
    session = null;
    itch = null;
  }

  private final class Side implements TcpStream.Listener, SoupFramer.Listener {
    final long end;
    final TcpStream stream;
    final SoupFramer framer = new SoupFramer(this);
    Arrival latest = new Arrival(Origin.UNKNOWN, 0, Origin.UNKNOWN);
    private long reports;
    private int reportsAt;

    Side(long end) {
      this.end = end;
      this.stream = new TcpStream(this, load.allowance());
    }

    String address() {
      Slice bytes = Slice.of(ByteBuffer.allocate(Long.BYTES).putLong(end).array());
      return bytes.u8(2)
          + "."
          + bytes.u8(3)
          + "."
          + bytes.u8(4)
          + "."
          + bytes.u8(5)
          + ":"
          + bytes.u16(6);
    }

    @Override
    public void bytes(Slice bytes, Arrival arrival) {
      latest = arrival;
      framer.accept(bytes, arrival);
    }

    @Override
    public void hole(long count, Arrival arrival) {
      framer.drain(latest);
      latest = arrival;
      framer.reset(arrival);
      if (isSoup()) {
        unreadable("the " + count + " before them were not captured", new byte[0]);
      }

      if (isServer()) {
        loseCount();
      }
    }

    @Override
    public void packet(int type, Slice payload, Arrival arrival) {
      if (server == null && type != Soup.DEBUG) {
        server = Soup.isFromClient(type) ? other() : this;
        load.noteTransport();
      }

      framer.reportNoise(arrival);
      if (server == null) {
        return;
      }

      if (type != Soup.DEBUG && Soup.isFromClient(type) == isServer()) {
        unreadable("only the other end sends packets of type " + Codes.describe(type), new byte[0]);
      } else if (type == Soup.SEQUENCED || type == Soup.UNSEQUENCED) {
        data(type, payload, this, arrival);
      } else if (type == Soup.LOGIN_ACCEPTED) {
        login(Soup.Accepted.of(payload), payload);
      } else {
        load.sink().skipped(origin(type), MessageSink.Skip.SESSION);
      }
    }

    @Override
    public void noise(long count, byte[] start, Arrival arrival) {
      if (isSoup()) {
        unreadable(count + " of them are part of no whole SoupBinTCP packet", start);
      }

      if (isServer()) {
        loseCount();
      }
    }

    void finish(boolean endOfFile) {
      // Without their numbers, these would be stored again once the file has grown past the hole.
      if (endOfFile && stream.isWaiting() && isServer() && carriesItch && session != null) {
        cutShort("it ends while " + stream.abandon() + " of them wait for a missing segment");
        return;
      }

      while (stream.isWaiting()) {
        stream.giveUp();
      }

      framer.drain(latest);
      if (!endOfFile) {
        framer.reset(latest);
      } else if (isSoup()) {
        framer.reportNoise(latest);
        if (framer.unfinished().length > 0) {
          cutShort("it ends " + framer.unfinished().length + " bytes into a SoupBinTCP packet");
        }
      }
    }

    void unreadable(String cause, byte[] raw) {
      load.sink().unreadable(origin(0), reason(cause), withoutSecrets(raw));
    }

    // Nothing of the payload is hashed, since it may be a password.
    Origin origin(int type) {
      reports = reportsAt == stream.next() ? reports + 1 : 0;
      reportsAt = stream.next();
      long place = Origin.HASH.hashLongLongLongToLong(end, other().end, reportsAt);
      return load.upkeep(Origin.HASH.hashLongLongLongToLong(place, reports, type), latest);
    }

    private void login(Soup.@Nullable Accepted accepted, Slice payload) {
      loseCount();
      if (accepted == null || accepted.sequence() == 0) {
        unreadable("the accepted login has no session and sequence number", payload.copy());
        return;
      }

      session = accepted.session();
      sequence = accepted.sequence();
      load.noteLogin(accepted.session());
      load.sink().skipped(origin(Soup.LOGIN_ACCEPTED), MessageSink.Skip.SESSION);
    }

    private void cutShort(String cause) {
      load.sink().cutShort(origin(0), reason(cause), withoutSecrets(framer.unfinished()));
    }

    private String reason(String cause) {
      return latest.cannotRead("the bytes from " + address(), cause);
    }

    // A client's stray bytes may be any part of a login.
    private byte[] withoutSecrets(byte[] raw) {
      return isServer() ? raw : new byte[0];
    }

    private boolean isServer() {
      return equals(server);
    }

    private Side other() {
      return equals(low) ? high : low;
    }
  }
}
