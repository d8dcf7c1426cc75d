package io.tapelake.nasdaq;

import java.nio.ByteOrder;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class FuzzersTest {
  private final Random random = new Random(7);

  @Test
  void damagedBinaryFiles() {
    byte[] file = Wire.framed(Flow.itch(30, 1).toArray(byte[][]::new));
    for (int i = 0; i < 500; i++) {
      BinaryFileFuzzer.fuzzerTestOneInput(Recording.mutate(file, random));
    }
  }

  @Test
  void damagedCaptures() {
    for (byte[] seed : captureSeeds()) {
      for (int i = 0; i < 300; i++) {
        CaptureFuzzer.fuzzerTestOneInput(Recording.mutate(seed, random));
      }
    }
  }

  static List<byte[]> captureSeeds() {
    Wire pieces = new Wire();
    Flow.ouch(2).forEach(message -> pieces.u(1, 1).u(1, message.length).raw(message));
    Flow.itch(9, 1).forEach(message -> pieces.u(1, 5).u(1, message.length).raw(message));
    return List.of(
        CaptureTest.mixed().pcap(),
        CaptureTest.mixed().pcapng(ByteOrder.BIG_ENDIAN),
        pieces.bytes());
  }
}
