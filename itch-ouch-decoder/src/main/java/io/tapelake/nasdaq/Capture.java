package io.tapelake.nasdaq;

import io.tapelake.events.DecodeOptions;
import io.tapelake.events.Event;
import io.tapelake.events.FeedException;
import io.tapelake.events.FileFormat;
import io.tapelake.events.MessageSink;
import io.tapelake.events.live.Selection;
import java.io.IOException;
import java.io.InputStream;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * A pcap or pcapng capture of Nasdaq's feeds: ITCH 5.0 in MoldUDP64 or SoupBinTCP, which gives
 * {@code market_data} events, and OUCH 4.2 or 5.0 in SoupBinTCP, which gives {@code orders} events.
 * Memory follows the live orders, not the file's size.
 */
public final class Capture implements FileFormat {
  // Link and IP headers, which hold nothing of a payload.
  private static final int IDENTIFYING_BYTES = 34;

  private final BiConsumer<Selection, Consumer<Event>> stored;

  /** Reads each file by itself. One instance serves any number of files and threads. */
  public Capture() {
    this((selection, rows) -> {});
  }

  /**
   * Follows OUCH orders from earlier files of the same day.
   *
   * @param stored gives the stored rows that match, in any order. Asked once for each port and day
   */
  public Capture(BiConsumer<Selection, Consumer<Event>> stored) {
    this.stored = stored;
  }

  @Override
  public String name() {
    return "packet capture";
  }

  @Override
  public Set<String> protocols() {
    return Set.of("itch", "ouch", "ouch-4.2", "ouch-5.0");
  }

  @Override
  public boolean recognizes(byte[] head) {
    Magic magic = Magic.of(Slice.of(head));
    return magic == Magic.PCAP || magic == Magic.PCAPNG;
  }

  @Override
  public void decode(InputStream in, DecodeOptions options, MessageSink sink) throws IOException {
    read(in, new CaptureLoad(options, sink, new Allowance(Allowance.DEFAULT_BYTES), stored));
  }

  static void read(InputStream in, CaptureLoad load) throws IOException {
    Window window = new Window(in);
    Magic magic = Magic.of(window.peek(Magic.BYTES));
    if (magic != Magic.PCAP && magic != Magic.PCAPNG) {
      throw new FeedException("it is " + magic.description() + ", not a pcap or pcapng capture");
    }

    PacketFile file = magic == Magic.PCAP ? new Pcap(window) : new Pcapng(window);
    Network network = new Network(load);
    boolean cutShort = false;
    long count = 0;
    for (PacketFile.Found found = file.next(); found != PacketFile.Found.END; found = file.next()) {
      Arrival arrival = new Arrival(file.nanos, ++count, file.position);
      if (found == PacketFile.Found.PACKET) {
        if (count == 1) {
          int size = Math.min(file.frame.length(), IDENTIFYING_BYTES);
          load.identify(new Slice().wrap(file.frame, 0, size), arrival);
        }

        network.accept(file.linkType, file.frame, arrival);
        continue;
      }

      // None of these bytes is kept, since they may hold a password.
      long size = window.position() - file.position;
      String reason = "Cannot read packet " + count + " at byte " + file.position + ": ";
      cutShort = found == PacketFile.Found.CUT_SHORT;
      if (cutShort) {
        reason += "the file ends " + size + " bytes into it";
        load.sink().cutShort(load.packet(arrival), reason, new byte[0]);
      } else {
        reason += "its record is damaged, so " + size + " bytes were passed over";
        load.sink().unreadable(load.packet(arrival), reason, new byte[0]);
      }
    }

    network.finish();

    // The start of a file, which is all that a check is given, may have only other traffic.
    if (count > 0 && !cutShort && window.position() != HEAD_BYTES) {
      load.requireFeed();
    }
  }
}
