package io.tapelake.nasdaq;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;

/**
 * Cuts one direction of a captured TCP connection into SoupBinTCP packets. It may start anywhere,
 * and the bytes may be no SoupBinTCP at all, so it first looks for a place where packets line up.
 */
final class SoupFramer {
  // So many well-formed packets in a row are no accident.
  private static final int RUN = 3;

  // A stream that has shown nothing for so long must show a whole run.
  private static final int SUSPICIOUS_BYTES = 4096;
  private static final int MAX_NOISE_KEPT = 1024;

  /** Takes what was found. Slices are valid only during the call. */
  interface Listener {
    void packet(int type, Slice payload, Arrival arrival);

    /** Bytes that belong to no packet, of which {@code start} has the first. */
    void noise(long count, byte[] start, Arrival arrival);
  }

  private enum Verdict {
    YES,
    NO,
    WAIT
  }

  private final Listener listener;
  private final Slice payload = new Slice();
  private final ByteArrayOutputStream noise = new ByteArrayOutputStream(0);
  private byte[] rest = new byte[0];
  private long noiseBytes;
  private boolean aligned;

  SoupFramer(Listener listener) {
    this.listener = listener;
  }

  /** The bytes of a packet that is not yet whole. */
  byte[] unfinished() {
    return rest;
  }

  /** How many bytes have been passed over since the last packet. */
  long noiseBytes() {
    return noiseBytes;
  }

  void accept(Slice segment, Arrival arrival) {
    Slice bytes = segment;
    if (rest.length > 0) {
      byte[] joined = Arrays.copyOf(rest, rest.length + segment.length());
      System.arraycopy(segment.copy(), 0, joined, rest.length, segment.length());
      bytes = Slice.of(joined);
    }

    cut(bytes, rest.length, arrival, false);
  }

  /** No more bytes follow these directly. Leaves only the start of a packet, if there is one. */
  void drain(Arrival arrival) {
    cut(Slice.of(rest), 0, arrival, true);
  }

  /** Reports all that is left as noise, and starts to look for packets afresh. */
  void reset(Arrival arrival) {
    for (byte value : rest) {
      passOver(value);
    }

    rest = new byte[0];
    aligned = false;
    reportNoise(arrival);
  }

  void reportNoise(Arrival arrival) {
    if (noiseBytes > 0) {
      listener.noise(noiseBytes, noise.toByteArray(), arrival);
      noiseBytes = 0;
      noise.reset();
    }
  }

  private void cut(Slice bytes, int segmentStart, Arrival arrival, boolean last) {
    int at = 0;
    while (at < bytes.length()) {
      if (!aligned) {
        Verdict verdict = judge(bytes, at, at == segmentStart || noiseBytes == 0, last);
        if (verdict == Verdict.WAIT) {
          break;
        } else if (verdict == Verdict.NO) {
          passOver(bytes.u8(at++));
          continue;
        }

        aligned = true;
      }

      if (at + 3 > bytes.length()) {
        break;
      }

      int length = bytes.u16(at);
      if (!Soup.isPlausible(length, bytes.u8(at + 2))) {
        aligned = false;
      } else if (at + 2 + length > bytes.length()) {
        break;
      } else {
        listener.packet(bytes.u8(at + 2), payload.wrap(bytes, at + 3, length - 1), arrival);
        at += 2 + length;
      }
    }

    rest = bytes.copy(at, bytes.length() - at);
  }

  private Verdict judge(Slice bytes, int start, boolean atBoundary, boolean last) {
    int at = start;
    int whole = 0;
    boolean known = false;
    while (whole < RUN && at + 3 <= bytes.length()) {
      int length = bytes.u16(at);
      int type = bytes.u8(at + 2);
      if (!Soup.isPlausible(length, type)) {
        // What starts with a known message may still be followed by damage.
        return known && atBoundary && noiseBytes == 0 ? Verdict.YES : Verdict.NO;
      } else if (at + 2 + length > bytes.length()) {
        break;
      }

      payload.wrap(bytes, at + 3, length - 1);
      known |= whole == 0 && (Soup.isItch(type, payload) || Soup.isOuch(type, payload));
      whole++;
      at += 2 + length;
    }

    boolean fills = atBoundary && whole > 0 && at == bytes.length();
    if (whole == RUN || (noiseBytes < SUSPICIOUS_BYTES && (known || fills))) {
      return Verdict.YES;
    }

    if (last) {
      // The start of a packet at the very end is cut short, not noise.
      return whole == 0 && noiseBytes == 0 ? Verdict.WAIT : Verdict.NO;
    }

    return Verdict.WAIT;
  }

  private void passOver(int value) {
    if (noiseBytes++ < MAX_NOISE_KEPT) {
      noise.write(value);
    }
  }
}
