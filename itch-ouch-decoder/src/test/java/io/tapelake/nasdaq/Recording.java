package io.tapelake.nasdaq;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.events.Channel;
import io.tapelake.events.DecodeOptions;
import io.tapelake.events.Event;
import io.tapelake.events.EventValues;
import io.tapelake.events.FileFormat;
import io.tapelake.events.MessageSink;
import io.tapelake.events.Origin;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Everything that a decoder handed to its sink. */
final class Recording implements MessageSink {
  final List<Map<String, Object>> events = new ArrayList<>();
  final List<Source> sources = new ArrayList<>();
  final List<Letter> unreadable = new ArrayList<>();
  final List<Letter> cutShort = new ArrayList<>();
  final List<Skip> skipped = new ArrayList<>();
  final List<String> gaps = new ArrayList<>();

  /** The origin of any call. */
  record Source(Channel channel, long sequence, long position, long fingerprint) {}

  record Letter(String reason, ByteBuffer raw) {}

  static Recording of(FileFormat format, byte[] file, DecodeOptions options) {
    return of(format, new ByteArrayInputStream(file), options);
  }

  static Recording of(FileFormat format, InputStream in, DecodeOptions options) {
    Recording recording = new Recording();
    try (in) {
      format.decode(in, options, recording);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }

    return recording;
  }

  /** A stream of which no read crosses the cut, and none gives more than so many bytes. */
  static InputStream split(byte[] file, int cut, int most) {
    return new ByteArrayInputStream(file) {
      @Override
      public synchronized int read(byte[] target, int offset, int length) {
        return super.read(
            target, offset, Math.min(Math.min(length, most), pos < cut ? cut - pos : length));
      }
    };
  }

  /** A copy with a few bytes changed, and perhaps a piece missing. */
  static byte[] mutate(byte[] file, Random random) {
    byte[] copy = file.clone();
    for (int i = random.nextInt(6); i >= 0; i--) {
      copy[random.nextInt(copy.length)] =
          (byte) (random.nextBoolean() ? random.nextInt() : random.nextInt(3) - 1);
    }

    int from = random.nextInt(copy.length);
    int missing = random.nextInt(4) == 0 ? random.nextInt(Math.min(copy.length - from, 90)) : 0;
    System.arraycopy(copy, from + missing, copy, from, copy.length - from - missing);
    return Arrays.copyOf(copy, copy.length - missing);
  }

  List<Object> everything() {
    return List.of(events, sources, unreadable, cutShort, skipped, gaps);
  }

  /** Some columns of every event, as text with a dash for null. */
  List<String> rows(String... columns) {
    return events.stream()
        .map(
            event ->
                Stream.of(columns)
                    .map(column -> event.getOrDefault(column, "-").toString())
                    .collect(Collectors.joining(" ")))
        .toList();
  }

  /** How many events have each value, as in {@code {A=2, D=1}}. */
  String counts(String column) {
    return rows(column).stream()
        .collect(Collectors.groupingBy(row -> row, TreeMap::new, Collectors.counting()))
        .toString();
  }

  List<Instant> times(String column) {
    return events.stream().map(event -> Instant.EPOCH.plusNanos((Long) event.get(column))).toList();
  }

  List<String> reasons() {
    return unreadable.stream().map(Letter::reason).toList();
  }

  @Override
  public void events(Origin origin, List<Event> decoded) {
    assertThat(decoded).hasSize(1);
    note(origin);
    events.add(EventValues.of(decoded.get(0)));
  }

  @Override
  public void skipped(Origin origin, Skip kind) {
    note(origin);
    skipped.add(kind);
  }

  @Override
  public void unreadable(Origin origin, String reason, byte[] raw) {
    unreadable.add(letter(origin, reason, raw));
  }

  @Override
  public void cutShort(Origin origin, String reason, byte[] raw) {
    cutShort.add(letter(origin, reason, raw));
  }

  @Override
  public void gap(Channel channel, long firstSequence, long lastSequence) {
    gaps.add(channel.name() + " " + firstSequence + "-" + lastSequence);
  }

  private Letter letter(Origin origin, String reason, byte[] raw) {
    assertThat(raw.length).isLessThanOrEqualTo(MAX_RAW_BYTES);
    note(origin);
    return new Letter(reason, ByteBuffer.wrap(raw.clone()));
  }

  private void note(Origin origin) {
    sources.add(
        new Source(origin.channel(), origin.sequence(), origin.position(), origin.fingerprint()));
  }
}
