package io.tapelake.events.kafka;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Parser;
import io.tapelake.events.Channel;
import io.tapelake.events.TapelakeException;
import io.tapelake.events.v1.ChannelMarks;
import io.tapelake.events.v1.ChannelPosition;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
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

  void readMarks(ChannelPosition position, Consumer<ChannelMarks> marks) {
    if (position.getMarksCount() == 0) {
      return;
    }

    TopicPartition partition = new TopicPartition(Topics.marks(settings), 0);
    if (offset(partition, OffsetSpec.earliest()) > position.getFirstMarksOffset()) {
      throw new TapelakeException(
          "Cannot tell what channel "
              + position.getName()
              + " already holds: its records were deleted from topic "
              + partition.topic()
              + ".");
    }

    byte[] key = key(position);
    long[] left = {position.getMarksCount()};
    read(
        partition,
        position.getFirstMarksOffset(),
        () -> left[0] <= 0,
        record -> {
          if (Arrays.equals(record.key(), key)) {
            marks.accept(parse(ChannelMarks.parser(), record));
            left[0]--;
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
