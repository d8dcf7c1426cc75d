package io.tapelake.events.kafka;

import io.tapelake.events.Channel;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import io.tapelake.events.Shards;
import io.tapelake.events.channels.Destination;
import io.tapelake.events.contract.Contract;
import io.tapelake.events.contract.ContractRegistry;
import io.tapelake.events.kafka.ChannelOutbox.Parcel;
import io.tapelake.events.v1.ChannelMarks;
import io.tapelake.events.v1.ChannelPosition;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Publishes one load, or one run of a live feed. Rows wait in memory, and then one short
 * transaction for each source writes them together with its channels' positions.
 *
 * <p>Not thread-safe. After a failure it can only be closed.
 */
public final class Publisher implements Destination, AutoCloseable {
  static final int MAX_CONNECTED = 128;
  private static final long DUE_BYTES = 16 << 20;
  private static final long DUE_NANOS = Duration.ofSeconds(1).toNanos();

  // Keeps the marks of one commit within a record, even for messages that give no rows.
  private static final int DUE_MESSAGES = 200_000;
  private static final int MESSAGES_PER_CLOCK_READ = 64;

  private final KafkaSettings settings;
  private final Admin admin;
  private final Function<EventTable, String> topics;
  private final PositionReader positions;
  private final Shards shards;

  // While it commits, no other thread may touch the connections or positions.
  private final Background background = new Background();

  private final long loadNs = ChannelOutbox.nextPublishNs();
  private final Map<String, SourceProducer> sources = new LinkedHashMap<>();
  private final Set<SourceProducer> connected = new LinkedHashSet<>();
  private final Map<Channel, ChannelOutbox> outboxes = new HashMap<>();
  private @Nullable Channel lastChannel;
  private @Nullable ChannelOutbox lastOutbox;
  private long waitingBytes;
  private int waitingMessages;
  private long lastCommitNanos = System.nanoTime();

  private Publisher(KafkaSettings settings, Admin admin, Function<EventTable, String> topics) {
    this.settings = settings;
    this.topics = topics;
    this.admin = admin;
    this.shards = new Shards(settings.shards());
    this.positions = new PositionReader(settings, admin);
  }

  /** Connects to the bulk topics, and checks them against the settings and the contract. */
  public static Publisher open(KafkaSettings settings) {
    return open(settings, table -> Topics.bulk(settings, table));
  }

  /** The same for the live topics. The caller commits as often as its latency calls for. */
  public static Publisher openLive(KafkaSettings settings) {
    return open(settings, table -> Topics.live(settings, table));
  }

  private static Publisher open(KafkaSettings settings, Function<EventTable, String> topics) {
    Admin admin = settings.admin();
    try {
      Topics.describe(settings, admin);
      new ContractRegistry(settings).require(Contract.current());
      return new Publisher(settings, admin, topics);
    } catch (RuntimeException e) {
      admin.close(Duration.ZERO);
      throw e;
    }
  }

  @Override
  public void recall(Channel channel, Consumer<ChannelMarks> marks) {
    if (outboxes.containsKey(channel)) {
      throw new IllegalStateException("Cannot use one publisher for two loads of " + channel);
    }

    background.await();
    try {
      SourceProducer source =
          sources.computeIfAbsent(channel.source(), name -> new SourceProducer(settings, name));
      connect(source);
      ChannelPosition position = positions.position(channel);
      if (!position.getHeldFor().isEmpty()) {
        throw Failures.held("add to", position);
      }

      positions.readMarks(position, marks);
      ChannelOutbox outbox = new ChannelOutbox(settings, topics, position, loadNs);
      source.add(outbox);
      outboxes.put(channel, outbox);
    } catch (KafkaException e) {
      throw Failures.of(settings, e);
    }
  }

  @Override
  public void add(Channel channel, Event row) {
    waitingBytes += outbox(channel).add(row, shards);
  }

  @Override
  public void remember(Channel channel, ChannelMarks marks) {
    outbox(channel).remember(marks);
  }

  @Override
  public boolean isDue() {
    waitingMessages++;
    return waitingBytes >= DUE_BYTES
        || waitingMessages >= DUE_MESSAGES
        || (waitingMessages % MESSAGES_PER_CLOCK_READ == 0
            && System.nanoTime() - lastCommitNanos >= DUE_NANOS);
  }

  @Override
  public void commit() {
    background.await();
    background.run(() -> send(seal()));
    this.lastCommitNanos = System.nanoTime();
  }

  /** Lets the caller decode the next rows while Kafka takes these. */
  @Override
  public void startCommit() {
    background.await();
    Map<SourceProducer, List<Parcel>> sealed = seal();
    background.start(() -> send(sealed));
    this.lastCommitNanos = System.nanoTime();
  }

  /**
   * For each partition, the offset of the last batch with rows from any of this load's channels,
   * whichever load wrote it. A table that is past these holds all of the input.
   */
  public Map<TopicPartition, Long> lastOffsets() {
    background.await();
    Map<TopicPartition, Long> offsets = new HashMap<>();
    for (ChannelOutbox outbox : outboxes.values()) {
      outbox.written().forEach((partition, offset) -> offsets.merge(partition, offset, Math::max));
    }

    return offsets;
  }

  /** Drops whatever was not committed. */
  @Override
  public void close() {
    background.close();
    sources.values().forEach(SourceProducer::close);
    positions.close();
    admin.close(Duration.ZERO);
  }

  private Map<SourceProducer, List<Parcel>> seal() {
    Map<SourceProducer, List<Parcel>> sealed = new LinkedHashMap<>();
    for (SourceProducer source : sources.values()) {
      List<Parcel> parcels = source.seal();
      if (!parcels.isEmpty()) {
        sealed.put(source, parcels);
      }
    }

    this.waitingBytes = 0;
    this.waitingMessages = 0;
    return sealed;
  }

  private void send(Map<SourceProducer, List<Parcel>> sealed) {
    try {
      sealed.forEach(
          (source, parcels) -> {
            connect(source);
            source.commit(parcels);
          });
    } catch (KafkaException e) {
      throw Failures.of(settings, e);
    }
  }

  // A log of years has thousands of sources, and each open one costs a thread and its sockets.
  private void connect(SourceProducer source) {
    if (!connected.remove(source)) {
      if (connected.size() == MAX_CONNECTED) {
        SourceProducer idlest = connected.iterator().next();
        connected.remove(idlest);
        idlest.close();
      }

      source.open(positions);
    }

    connected.add(source);
  }

  @SuppressWarnings("ReferenceEquality") // Only a short cut past the map.
  private ChannelOutbox outbox(Channel channel) {
    if (channel != lastChannel || lastOutbox == null) {
      this.lastOutbox = Objects.requireNonNull(outboxes.get(channel), "channel was not recalled");
      this.lastChannel = channel;
    }

    return lastOutbox;
  }
}
