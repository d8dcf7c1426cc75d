package io.tapelake.events.kafka;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Parser;
import io.tapelake.events.Channel;
import io.tapelake.events.TapelakeException;
import io.tapelake.events.v1.ChannelMarks;
import io.tapelake.events.v1.ChannelPosition;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/** Reads channels' committed positions and marks back from Kafka. */
final class PositionReader implements AutoCloseable {
  private static final int FORMAT_VERSION = 1;
  private static final Duration POLL = Duration.ofMillis(10);
  private static final Duration PATIENCE = Duration.ofSeconds(90);

  /** Takes marks with their channel and their offset. */
  interface MarksSink {
    void accept(ChannelPosition position, long offset, ChannelMarks marks);
  }

  private static final class Reading {
    final ChannelPosition position;
    long count;

    Reading(ChannelPosition position) {
      this.position = position;
    }
  }

  private final KafkaSettings settings;
  private final Admin admin;
  private final org.apache.kafka.clients.consumer.Consumer<byte[], byte[]> consumer;
  private final Map<String, ChannelPosition> positions = new HashMap<>();
  private long nextOffset = -1;

  PositionReader(KafkaSettings settings, Admin admin) {
    this.settings = settings;
    this.admin = admin;
    this.consumer = settings.consumer();
  }

  static byte[] key(ChannelPosition position) {
    return keyText(position).getBytes(StandardCharsets.UTF_8);
  }

  /**
   * Reads every position committed before this call. Someone else's open transaction hides what
   * follows it, so this waits for such transactions to end.
   */
  void catchUp() {
    TopicPartition partition = new TopicPartition(Topics.channels(settings), 0);
    long end = offset(partition, OffsetSpec.latest());
    long from = nextOffset < 0 ? offset(partition, OffsetSpec.earliest()) : nextOffset;
    read(
        partition,
        from,
        () -> consumer.position(partition) >= end,
        record -> {
          ChannelPosition position = parse(ChannelPosition.parser(), record);
          positions.put(keyText(position), position);
        });
    this.nextOffset = consumer.position(partition);
  }

  /** The channel's position as of {@link #catchUp}; an empty one if it has none. */
  ChannelPosition position(Channel channel) {
    ChannelPosition empty =
        ChannelPosition.newBuilder()
            .setFormatVersion(FORMAT_VERSION)
            .setSource(channel.source())
            .setName(channel.name())
            .setDay(Objects.toString(channel.day(), ""))
            .setIdentity(channel.identity().name())
            .build();
    ChannelPosition position = positions.getOrDefault(keyText(empty), empty);
    if (position.getFormatVersion() > FORMAT_VERSION) {
      throw new TapelakeException(
          "Cannot add to channel " + channel.name() + ": a later release has written to it.");
    }

    return position;
  }

  /** Whether, as of {@link #catchUp}, nobody has moved the channel on from here. */
  boolean isLatest(ChannelPosition position) {
    return positions.getOrDefault(keyText(position), position).equals(position);
  }

  /** Every channel's position as of {@link #catchUp}. */
  List<ChannelPosition> positions() {
    return List.copyOf(positions.values());
  }

  /** Gives the channel's marks, oldest first, less those that it has forgotten. */
  void readMarks(ChannelPosition position, Consumer<ChannelMarks> marks) {
    readMarks(List.of(position), (unused, offset, more) -> marks.accept(more));
  }

  /** The same for several channels, in one pass over the topic. */
  void readMarks(Collection<ChannelPosition> channels, MarksSink marks) {
    List<ChannelPosition> marked =
        channels.stream()
            .filter(position -> position.getMarksCount() > 0)
            .sorted(Comparator.comparingLong(ChannelPosition::getFirstMarksOffset))
            .toList();
    if (marked.isEmpty()) {
      return;
    }

    ChannelPosition oldest = marked.get(0);
    TopicPartition partition = new TopicPartition(Topics.marks(settings), 0);
    if (offset(partition, OffsetSpec.earliest()) > oldest.getFirstMarksOffset()) {
      throw new TapelakeException(
          "Cannot tell what channel "
              + oldest.getName()
              + " already holds: its records were deleted from topic "
              + partition.topic()
              + ".");
    }

    Map<ByteBuffer, Reading> unfinished = new HashMap<>();
    marked.forEach(
        position -> unfinished.put(ByteBuffer.wrap(key(position)), new Reading(position)));
    read(
        partition,
        oldest.getFirstMarksOffset(),
        unfinished::isEmpty,
        record -> {
          ByteBuffer key = ByteBuffer.wrap(Objects.requireNonNullElse(record.key(), new byte[0]));
          Reading reading = unfinished.get(key);
          if (reading != null) {
            if (!isForgotten(reading.position, record.offset())) {
              marks.accept(reading.position, record.offset(), parse(ChannelMarks.parser(), record));
            }

            if (++reading.count == reading.position.getMarksCount()) {
              unfinished.remove(key);
            }
          }
        });
  }

  @Override
  public void close() {
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }

  private void read(
      TopicPartition partition,
      long from,
      BooleanSupplier isDone,
      Consumer<ConsumerRecord<byte[], byte[]>> records) {
    consumer.assign(List.of(partition));
    consumer.seek(partition, from);
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (!isDone.getAsBoolean()) {
      for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
        records.accept(record);
        deadline = System.nanoTime() + PATIENCE.toNanos();
      }

      if (System.nanoTime() - deadline > 0) {
        throw new TapelakeException(
            "Cannot read topic "
                + partition.topic()
                + " past offset "
                + consumer.position(partition)
                + ": nothing came for "
                + PATIENCE.toSeconds()
                + " s.");
      }
    }
  }

  private long offset(TopicPartition partition, OffsetSpec spec) {
    return Failures.await(
            settings, admin.listOffsets(Map.of(partition, spec)).partitionResult(partition))
        .offset();
  }

  private static boolean isForgotten(ChannelPosition position, long offset) {
    for (int i = 0; i < position.getForgottenCount(); i += 2) {
      if (position.getForgotten(i) <= offset && offset <= position.getForgotten(i + 1)) {
        return true;
      }
    }

    return false;
  }

  // The source's length keeps the key unambiguous whatever the names hold.
  private static String keyText(ChannelPosition position) {
    return String.join(
        " ",
        position.getIdentity(),
        position.getDay(),
        Integer.toString(position.getSource().length()),
        position.getSource(),
        position.getName());
  }

  private static <T> T parse(Parser<T> parser, ConsumerRecord<byte[], byte[]> record) {
    try {
      return parser.parseFrom(Objects.requireNonNullElse(record.value(), new byte[0]));
    } catch (InvalidProtocolBufferException e) {
      throw new TapelakeException(
          "Cannot read offset "
              + record.offset()
              + " of topic "
              + record.topic()
              + ": Tapelake did not write it.",
          e);
    }
  }
}
