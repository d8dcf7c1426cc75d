package io.tapelake.nasdaq;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.events.DecodeOptions;
import io.tapelake.events.FeedException;
import io.tapelake.events.channels.Counts;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * A Jazzer target for captures. Input that is no capture is cut into datagrams and TCP segments, so
 * that it reaches MoldUDP64, SoupBinTCP and OUCH without having to invent their wrappers.
 */
public final class CaptureFuzzer {
  private static final DecodeOptions OPTIONS = DecodeOptions.of("a.pcap");

  private CaptureFuzzer() {}

  public static void fuzzerTestOneInput(byte[] data) {
    byte[] file = new Capture().recognizes(data) ? data : wrap(data);
    Recording read;
    try {
      read = Recording.of(new Capture(), file, OPTIONS);
    } catch (FeedException refused) {
      assertThat(refused.getMessage()).isNotBlank();
      return;
    }

    assertThat(Recording.of(new Capture(), Recording.split(file, 0, 7), OPTIONS).everything())
        .isEqualTo(read.everything());
    assertThat(read.sources.size()).isLessThanOrEqualTo(file.length);
    for (Map<String, Object> event : read.events) {
      assertThat(event).containsKeys("event_type", "trading_date", "venue");
      assertThat(event.containsKey("order_id")).isEqualTo(event.containsKey("raw"));
    }

    Store store = new Store();
    Counts first = store.load(file);
    assertThat(first.read()).isEqualTo(read.sources.size());

    // A file that contradicts itself is split into branches, which have rules of their own.
    if (store.said.isEmpty()) {
      // Stored orders prove a port's dialect, so a second load may read what the first could not.
      Counts second = store.load(file);
      assertThat(second.read() - second.alreadyLoaded()).isLessThanOrEqualTo(first.unreadable());
      assertThat(store.load(file).alreadyLoaded()).isEqualTo(read.sources.size());
    }
  }

  /** Each piece is a byte that says what it is, a length and that many bytes. */
  private static byte[] wrap(byte[] data) {
    Packets capture = new Packets();
    for (int at = 0; at + 2 <= data.length; at += 2 + (data[at + 1] & 0xFF)) {
      byte[] piece = Arrays.copyOfRange(data, at + 2, at + 2 + (data[at + 1] & 0xFF));
      switch (data[at] & 7) {
        case 0 -> capture.in(piece);
        case 1 -> capture.out(piece);
        case 2 -> capture.client(piece);
        case 3 -> capture.server(piece);
        case 4 -> capture.udp(piece);
        case 5 -> capture.udp(Packets.mold("DAY", (data[at] & 0xFF) >> 3, List.of(piece)));
        case 6 -> capture.serverSequence += data[at] >> 3;
        default -> capture.connect().server(Packets.accepted("DAY", (data[at] & 0xFF) >> 3));
      }
    }

    return capture.pcap();
  }
}
