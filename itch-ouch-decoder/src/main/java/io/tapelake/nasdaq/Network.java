package io.tapelake.nasdaq;

import io.tapelake.events.MessageSink;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;

/** Takes captured frames apart, down to UDP datagrams and TCP segments over IPv4. */
final class Network {
  static final int MAX_CONNECTIONS = 4096;

  private static final int IPV4 = 0x0800;
  private static final int TCP = 6;
  private static final int UDP = 17;
  private static final int SYN = 0x02;
  private static final int RESET = 0x04;
  private static final int NOT_IP = -1;

  private final CaptureLoad load;
  private final CapturedMold mold;
  private final Map<Ends, SoupConnection> connections = new LinkedHashMap<>(16, 0.75f, true);
  private final Slice ip = new Slice();
  private final Slice payload = new Slice();

  private record Ends(long low, long high) {}

  Network(CaptureLoad load) {
    this.load = load;
    this.mold = new CapturedMold(load);
  }

  void accept(int linkType, Slice frame, Arrival arrival) {
    int start = ipStart(linkType, frame);
    if (start == NOT_IP || start + 20 > frame.length() || frame.u8(start) >> 4 != 4) {
      load.skip(MessageSink.Skip.OTHER, arrival);
      return;
    }

    // Capture cards add trailers, and a sender that leaves segmenting to its card states no length.
    int available = frame.length() - start;
    int stated = frame.u16(start + 2);
    ip.wrap(frame, start, stated == 0 ? available : Math.min(Math.max(stated, 20), available));
    int protocol = ip.u8(9);
    int header = (ip.u8(0) & 0xF) * 4;
    if (protocol != TCP && protocol != UDP) {
      load.skip(MessageSink.Skip.OTHER, arrival);
    } else if ((ip.u16(6) & 0x3FFF) != 0) {
      unreadable("it is a fragment, and fragments are not put together", arrival);
    } else if (header < 20 || header + (protocol == TCP ? 20 : 8) > ip.length()) {
      unreadable("its headers do not fit its length", arrival);
    } else if (protocol == UDP) {
      int length = Math.min(Math.max(ip.u16(header + 4), 8), ip.length() - header);
      mold.accept(payload.wrap(ip, header + 8, length - 8), arrival);
    } else {
      segment(header, arrival);
    }
  }

  void finish() {
    mold.finish();
    connections.values().forEach(connection -> connection.finish(true));
  }

  private int ipStart(int linkType, Slice frame) {
    return switch (linkType) {
      case 1 -> afterType(frame, 12, 14); // Ethernet
      case 113 -> afterType(frame, 14, 16); // Linux "any"
      case 276 -> afterType(frame, 0, 20); // Linux "any", version 2
      case 0, 108 -> 4; // BSD loopback
      case 101, 228 -> 0; // Raw IP
      default -> {
        load.noteMismatch(
            "its link type is " + linkType + ", not Ethernet, Linux cooked or raw IP");
        yield NOT_IP;
      }
    };
  }

  private static int afterType(Slice frame, int typeAt, int start) {
    if (start > frame.length()) {
      return NOT_IP;
    }

    int type = frame.u16(typeAt);
    int at = start;
    while ((type == 0x8100 || type == 0x88A8 || type == 0x9100) && at + 4 <= frame.length()) {
      type = frame.u16(at + 2);
      at += 4;
    }

    return type == IPV4 ? at : NOT_IP;
  }

  private void segment(int header, Arrival arrival) {
    int start = header + (ip.u8(header + 12) >> 4) * 4;
    if (start < header + 20 || start > ip.length()) {
      unreadable("its headers do not fit its length", arrival);
      return;
    }

    int flags = ip.u8(header + 13);
    boolean opens = (flags & SYN) != 0;
    if ((flags & RESET) != 0 || (!opens && start == ip.length())) {
      return;
    }

    long from = ip.u32(12) << 16 | ip.u16(header);
    long to = ip.u32(16) << 16 | ip.u16(header + 2);
    int sequence = (int) ip.u32(header + 4) + (opens ? 1 : 0);
    Ends ends = new Ends(Math.min(from, to), Math.max(from, to));
    SoupConnection connection = connections.get(ends);
    if (connection != null && opens && connection.isReplacedBy(from, sequence)) {
      connection.finish(false);
      connection = null;
    }

    if (connection == null) {
      makeRoom();
      connection = new SoupConnection(load, ends.low(), ends.high());
      connections.put(ends, connection);
    }

    connection.accept(from, sequence, payload.wrap(ip, start, ip.length() - start), arrival);
  }

  // Other traffic goes first, so that a burst of it cannot cost a quiet session its numbers.
  private void makeRoom() {
    if (connections.size() >= MAX_CONNECTIONS) {
      Ends oldest =
          connections.entrySet().stream()
              .filter(entry -> !entry.getValue().isSoup())
              .map(Map.Entry::getKey)
              .findFirst()
              .orElseGet(() -> connections.keySet().iterator().next());
      Objects.requireNonNull(connections.remove(oldest)).finish(false);
    }
  }

  // Only the IP header is kept, since the rest may hold a password.
  private void unreadable(String cause, Arrival arrival) {
    load.sink()
        .unreadable(load.packet(arrival), arrival.cannotRead("the IP data", cause), ip.copy(0, 20));
  }
}
