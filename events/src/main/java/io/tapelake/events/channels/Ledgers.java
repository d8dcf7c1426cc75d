package io.tapelake.events.channels;

import io.tapelake.events.Channel;
import io.tapelake.events.FeedException;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The ledgers of one load. Where an input differs from what its channel holds, the rest of it goes
 * to a branch named {@code NAME#2}, {@code NAME#3} and so on, so that neither hides the other.
 */
final class Ledgers {
  private static final int MAX_CHANNELS = 10_000;
  private static final int MAX_NAME_LENGTH = 512;

  private final Destination destination;
  private final String input;
  private final Map<Channel, Ledger> opened = new LinkedHashMap<>();
  private final Map<Channel, Ledger> current = new HashMap<>();
  private final Map<Channel, Integer> branchNumbers = new HashMap<>();
  private @Nullable Channel lastChannel;
  private @Nullable Ledger lastLedger;

  Ledgers(Destination destination, String input) {
    this.destination = destination;
    this.input = input;
  }

  /** The ledger of the channel, or of the branch that this input has taken. */
  @SuppressWarnings("ReferenceEquality") // Only a short cut: decoders reuse their channels.
  Ledger of(Channel channel) {
    if (channel != lastChannel || lastLedger == null) {
      this.lastLedger = current.computeIfAbsent(channel, this::open);
      this.lastChannel = channel;
    }

    return lastLedger;
  }

  /** Moves the channel's messages to its next branch that may hold the rest of this input. */
  Ledger branch(Channel channel) {
    Ledger next = of(channel);
    Memory previous = next.memory;
    do {
      Ledger elder = next;
      int number = branchNumbers.merge(channel, 1, Integer::sum) + 1;
      String name = channel.name() + "#" + number;
      next = open(new Channel(channel.source(), name, channel.day(), channel.identity()));
      next.elders.addAll(elder.elders);
      next.elders.add(elder);
    } while (!next.memory.takeOver(previous));

    current.put(channel, next);
    this.lastLedger = next;
    return next;
  }

  Collection<Ledger> all() {
    return opened.values();
  }

  private Ledger open(Channel channel) {
    if (opened.size() == MAX_CHANNELS) {
      throw new FeedException("it has more than " + MAX_CHANNELS + " channels");
    }

    if (Math.max(channel.name().length(), channel.source().length()) > MAX_NAME_LENGTH) {
      throw new FeedException("a channel's name has more than " + MAX_NAME_LENGTH + " characters");
    }

    return opened.computeIfAbsent(channel, unused -> new Ledger(channel, destination, input));
  }
}
