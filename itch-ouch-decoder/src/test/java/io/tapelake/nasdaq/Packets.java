package io.tapelake.nasdaq;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Writes a capture of UDP datagrams and of one TCP connection at a time. */
final class Packets {
  static final Instant START = Instant.parse("2024-04-29T13:30:00Z");

  final List<Packet> packets = new ArrayList<>();
  Instant now = START;
  int serverPort = 8003;
  int clientPort = 40_000;
  long serverAddress = 0x0A000001;

  // Just short of where TCP's numbers wrap.
  int serverSequence = -200;
  int clientSequence = Integer.MAX_VALUE - 60;

  @SuppressWarnings("ArrayRecordComponent")
  record Packet(Instant time, byte[] frame) {}

  static byte[] mold(String session, long sequence, List<byte[]> messages) {
    return Wire.join(
        header(session, sequence, messages.size()), Wire.framed(messages.toArray(byte[][]::new)));
  }

  static byte[] header(String session, long sequence, int count) {
    return new Wire().text(10, session).u(8, sequence).u(2, count).bytes();
  }

  static byte[] soup(char type, byte[] payload) {
    return new Wire().u(2, payload.length + 1).u(1, type).raw(payload).bytes();
  }

  static byte[] login(String password) {
    return soup('L', new Wire().text(6, "USER").text(10, password).text(29, "").text("1").bytes());
  }

  static byte[] accepted(String session, long sequence) {
    return soup('A', new Wire().text(String.format("%10s%20d", session, sequence)).bytes());
  }

  Packets udp(byte[] payload) {
    return ip(
        17, 1, 2, new Wire().u(2, 1).u(2, 26_477).u(2, 8 + payload.length).u(2, 0).raw(payload));
  }

  /** Opens a connection from a new port. */
  Packets connect() {
    clientPort++;
    return tcp(false, clientSequence - 1, 2, new byte[0])
        .tcp(true, serverSequence - 1, 18, new byte[0]);
  }

  Packets server(byte[] bytes) {
    serverSequence += bytes.length;
    return tcp(true, serverSequence - bytes.length, 16, bytes);
  }

  Packets client(byte[] bytes) {
    clientSequence += bytes.length;
    return tcp(false, clientSequence - bytes.length, 16, bytes);
  }

  Packets in(byte[] message) {
    return client(soup('U', message));
  }

  Packets out(byte[] message) {
    return server(soup('S', message));
  }

  byte[] pcap() {
    return pcap(ByteOrder.LITTLE_ENDIAN, true);
  }

  byte[] pcap(ByteOrder order, boolean nanos) {
    ByteBuffer out = buffer(order).putInt(nanos ? 0xA1B23C4D : 0xA1B2C3D4);
    out.putShort((short) 2).putShort((short) 4).putLong(0).putInt(65_535).putInt(1);
    for (Packet packet : packets) {
      Instant time = packet.time();
      out.putInt((int) time.getEpochSecond()).putInt(time.getNano() / (nanos ? 1 : 1000));
      out.putInt(packet.frame().length).putInt(packet.frame().length).put(packet.frame());
    }

    return written(out);
  }

  /** Packets alternate between an interface in microseconds and one in nanoseconds. */
  byte[] pcapng(ByteOrder order) {
    ByteBuffer out = buffer(order).putInt(0x0A0D0D0A).putInt(28).putInt(0x1A2B3C4D);
    out.putShort((short) 1).putShort((short) 0).putLong(-1).putInt(28);
    out.putInt(1).putInt(20).putShort((short) 1).putShort((short) 0).putInt(0).putInt(20);
    out.putInt(1).putInt(32).putShort((short) 1).putShort((short) 0).putInt(0);
    out.putShort((short) 9).putShort((short) 1).put(new byte[] {9, 0, 0, 0}).putInt(0).putInt(32);
    out.putInt(4).putInt(16).putInt(0).putInt(16);
    int card = 0;
    for (Packet packet : packets) {
      card = 1 - card;
      int size = packet.frame().length;
      byte[] padded = Arrays.copyOf(packet.frame(), (size + 3) / 4 * 4);
      long ticks =
          Duration.between(Instant.EPOCH, packet.time()).toNanos() / (card == 1 ? 1 : 1000);
      out.putInt(6).putInt(32 + padded.length).putInt(card).putInt((int) (ticks >> 32));
      out.putInt((int) ticks).putInt(size).putInt(size).put(padded).putInt(32 + padded.length);
    }

    return written(out);
  }

  private static byte[] written(ByteBuffer out) {
    byte[] bytes = new byte[out.position()];
    out.get(0, bytes);
    return bytes;
  }

  private ByteBuffer buffer(ByteOrder order) {
    return ByteBuffer.allocate(100 + packets.stream().mapToInt(p -> p.frame().length + 36).sum())
        .order(order);
  }

  private Packets tcp(boolean fromServer, int sequence, int flags, byte[] payload) {
    Wire segment = new Wire().u(2, fromServer ? serverPort : clientPort);
    segment
        .u(2, fromServer ? clientPort : serverPort)
        .u(4, sequence)
        .u(4, 0)
        .u(1, 0x60)
        .u(1, flags);
    segment.u(6, 0).u(4, 0x01010101).raw(payload);
    return ip(6, fromServer ? serverAddress : 2, fromServer ? 2 : serverAddress, segment);
  }

  // With two VLAN tags, and a capture card's trailer.
  private Packets ip(int protocol, long from, long to, Wire payload) {
    Wire frame = new Wire().u(6, 0).u(6, 0).u(2, 0x88A8).u(2, 5).u(2, 0x8100).u(2, 6).u(2, 0x0800);
    frame
        .u(2, 0x4500)
        .u(2, 20 + payload.bytes().length)
        .u(4, 0x4000)
        .u(1, 64)
        .u(1, protocol)
        .u(2, 0);
    packets.add(new Packet(now, frame.u(4, from).u(4, to).raw(payload.bytes()).u(5, -1).bytes()));
    now = now.plusNanos(1000);
    return this;
  }
}
