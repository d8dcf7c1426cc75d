package io.tapelake.events.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapelake.events.Channel;
import io.tapelake.events.Origin;
import io.tapelake.events.TapelakeException;
import io.tapelake.events.contract.Contract;
import io.tapelake.events.contract.ContractRegistry;
import io.tapelake.events.v1.ChannelMarks;
import io.tapelake.events.v1.ChannelPosition;
import io.tapelake.events.v1.WrittenOffset;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Future;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/**
 * Reads what channels remember, and makes them forget. A channel is first held, which outlives the
 * process and turns every publisher away, and forgets as it is released. Not thread-safe.
 */
public final class ChannelMemories implements AutoCloseable {
  private final KafkaSettings settings;
  private final Admin admin;
  private final PositionReader positions;

  private ChannelMemories(KafkaSettings settings, Admin admin) {
    this.settings = settings;
    this.admin = admin;
    this.positions = new PositionReader(settings, admin);
  }

  /** Connects, and checks the topics against the settings and the contract. */
  public static ChannelMemories open(KafkaSettings settings) {
    Admin admin = settings.admin();
    try {
      Topics.describe(settings, admin);
      new ContractRegistry(settings).require(Contract.current());
      return new ChannelMemories(settings, admin);
    } catch (RuntimeException e) {
      admin.close(Duration.ZERO);
      throw e;
    }
  }

  /** Every channel that has committed. {@link #read} and {@link #lastOffsets} are as of this. */
  public List<Channel> channels() {
    translating(positions::catchUp);
    return positions.positions().stream().map(ChannelMemories::channel).toList();
  }

  /** Gives the marks that are not forgotten, oldest first. */
  public void read(Collection<Channel> channels, BiConsumer<Channel, ChannelMarks> sink) {
    List<ChannelPosition> wanted = channels.stream().map(positions::position).toList();
    translating(
        () ->
            positions.readMarks(
                wanted, (position, offset, marks) -> sink.accept(channel(position), marks)));
  }

  /** A table that is past these offsets holds all that the channels have published. */
  public Map<TopicPartition, Long> lastOffsets(Collection<Channel> channels) {
    Map<TopicPartition, Long> offsets = new HashMap<>();
    for (Channel channel : channels) {
      for (WrittenOffset last : positions.position(channel).getWrittenList()) {
        offsets.merge(
            new TopicPartition(last.getTopic(), last.getPartition()), last.getOffset(), Math::max);
      }
    }

    return offsets;
  }

  /**
   * Stops the publishers of the channels' sources, and holds the channels.
   *
   * @param request the arguments of {@code tapelake withdraw} that would release them
   * @throws TapelakeException if one is held for another request. Others may be held by then
   */
  public void hold(Collection<Channel> channels, String request) {
    Map<String, List<Channel>> bySource = new TreeMap<>();
    for (Channel channel : channels) {
      if (!positions.position(channel).getHeldFor().equals(request)) {
        bySource.computeIfAbsent(channel.source(), unused -> new ArrayList<>()).add(channel);
      }
    }

    bySource.forEach(
        (source, ofSource) ->
            write(source, () -> ofSource.stream().map(each -> held(each, request)).toList()));
  }

  /**
   * In one transaction, frees every channel that is held for the request, less the marks that it is
   * to forget. With none held, it changes nothing.
   *
   * @param isWithdrawn takes a channel's name and a publish time
   */
  public void release(String request, BiPredicate<String, Long> isWithdrawn) {
    // No publisher writes a held channel, so only another run of this request needs fencing.
    long hash = Origin.HASH.hashBytesToLong(request.getBytes(UTF_8));
    write("withdraw-" + HexFormat.of().toHexDigits(hash), () -> released(request, isWithdrawn));
  }

  @Override
  public void close() {
    positions.close();
    admin.close(Duration.ZERO);
  }

  private ChannelPosition held(Channel channel, String request) {
    ChannelPosition position = positions.position(channel);
    if (!position.getHeldFor().isEmpty() && !position.getHeldFor().equals(request)) {
      throw Failures.held("withdraw from", position);
    }

    return position.toBuilder().setHeldFor(request).build();
  }

  private List<ChannelPosition> released(String request, BiPredicate<String, Long> isWithdrawn) {
    List<ChannelPosition> held =
        positions.positions().stream().filter(each -> each.getHeldFor().equals(request)).toList();
    Map<Channel, ChannelPosition.Builder> freed = new HashMap<>();
    held.forEach(position -> freed.put(channel(position), position.toBuilder().clearHeldFor()));
    Set<Channel> inRun = new HashSet<>();
    positions.readMarks(
        held,
        (position, offset, marks) -> {
          Channel channel = channel(position);
          ChannelPosition.Builder next = Objects.requireNonNull(freed.get(channel));
          if (!isWithdrawn.test(position.getName(), marks.getPublishNs())) {
            inRun.remove(channel);
          } else if (inRun.add(channel)) {
            next.addForgotten(offset).addForgotten(offset);
          } else {
            next.setForgotten(next.getForgottenCount() - 1, offset);
          }
        });
    return freed.values().stream().map(ChannelPosition.Builder::build).toList();
  }

  private void write(String source, Supplier<List<ChannelPosition>> changes) {
    Producer<byte[], byte[]> producer = SourceProducer.create(settings, source);
    try {
      translating(
          () -> {
            // In this order: a position read before the fence could still move.
            producer.initTransactions();
            positions.catchUp();
            List<ChannelPosition> changed = changes.get();
            producer.beginTransaction();
            List<Future<RecordMetadata>> sent = new ArrayList<>();
            for (ChannelPosition position : changed) {
              byte[] key = PositionReader.key(position);
              sent.add(
                  producer.send(
                      new ProducerRecord<>(
                          Topics.channels(settings), 0, key, position.toByteArray())));
            }

            producer.flush();
            sent.forEach(each -> Failures.await(settings, each));
            producer.commitTransaction();
          });
    } finally {
      producer.close(Duration.ofSeconds(5));
    }
  }

  private void translating(Runnable step) {
    try {
      step.run();
    } catch (KafkaException e) {
      throw Failures.of(settings, e);
    }
  }

  private static Channel channel(ChannelPosition position) {
    return new Channel(
        position.getSource(),
        position.getName(),
        position.getDay().isEmpty() ? null : LocalDate.parse(position.getDay()),
        Channel.Identity.valueOf(position.getIdentity()));
  }
}
