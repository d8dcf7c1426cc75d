package io.tapelake.fix;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.events.Channel;
import io.tapelake.events.Column;
import io.tapelake.events.DecodeOptions;
import io.tapelake.events.Event;
import io.tapelake.events.EventValues;
import io.tapelake.events.MessageSink;
import io.tapelake.events.Origin;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** All that the decoder says of one input. */
class Recording implements MessageSink {
  final List<Event> events = new ArrayList<>();
  final List<String> outcomes = new ArrayList<>();
  final List<String> reasons = new ArrayList<>();
  final List<String> letters = new ArrayList<>();
  final List<Channel> channels = new ArrayList<>();
  final List<Long> fingerprints = new ArrayList<>();
  final List<Long> positions = new ArrayList<>();

  static Recording of(String log) {
    return of(log.getBytes(UTF_8));
  }

  static Recording of(byte[] log) {
    return of(new ByteArrayInputStream(log), DecodeOptions.of("test.log"), new FixLog());
  }

  static Recording of(InputStream in, DecodeOptions options, FixLog format) {
    Recording recording = new Recording();
    try {
      format.decode(in, options, recording);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }

    return recording;
  }

  /** The one event of a log of one message. */
  static Map<String, Object> row(String log) {
    Recording recording = of(log);
    assertThat(recording.outcomes).as("%s", recording.reasons).containsExactly("events");
    assertThat(recording.events).hasSize(1);
    return recording.rows().get(0);
  }

  @SuppressWarnings("unchecked")
  static Map<String, String> extra(Map<String, Object> row) {
    return (Map<String, String>) row.getOrDefault("extra", Map.of());
  }

  List<Map<String, Object>> rows() {
    return events.stream().map(EventValues::of).toList();
  }

  List<String> column(Column column) {
    return events.stream().map(event -> event.string(column)).toList();
  }

  List<String> flags() {
    return events.stream().flatMap(event -> event.strings(Column.FLAGS).stream()).toList();
  }

  /** All that does not depend on where in the file a message is. */
  List<Object> meaning() {
    return List.of(outcomes, rows(), channels, fingerprints);
  }

  @Override
  public void events(Origin origin, List<Event> given) {
    note("events", origin);
    given.forEach(event -> events.add(event.copy()));
  }

  @Override
  public void skipped(Origin origin, Skip kind) {
    note(kind.name().toLowerCase(Locale.ROOT), origin);
  }

  @Override
  public void unreadable(Origin origin, String reason, byte[] raw) {
    note("unreadable", origin);
    reasons.add(reason);
    letters.add(new String(raw, ISO_8859_1));
  }

  @Override
  public void cutShort(Origin origin, String reason, byte[] raw) {
    note("cut", origin);
    reasons.add(reason);
    letters.add(new String(raw, ISO_8859_1));
  }

  @Override
  public void gap(Channel channel, long firstSequence, long lastSequence) {
    outcomes.add("gap");
  }

  private void note(String outcome, Origin origin) {
    outcomes.add(outcome);
    channels.add(origin.channel());
    fingerprints.add(origin.fingerprint());
    positions.add(origin.position());
  }
}
