package io.tapelake.reconciliation;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Which channels should have each other's fills on one trading day. */
final class Coverage {
  private final List<Pair> named;
  private final Set<String> orderSessions;
  private final Map<String, Long> fills = new HashMap<>();
  private final Map<String, Long> shared = new HashMap<>();
  private final Map<String, Set<String>> partners = new HashMap<>();

  /**
   * Starts with no fills.
   *
   * @param orderSessions the channels that are known to be no drop copies
   */
  Coverage(List<Pair> named, Set<String> orderSessions) {
    this.named = named;
    this.orderSessions = orderSessions;
  }

  /** Learns from the channels of one fill. */
  void add(Set<String> channels) {
    for (String channel : channels) {
      fills.merge(channel, 1L, Long::sum);
      if (channels.size() > 1) {
        shared.merge(channel, 1L, Long::sum);
        Set<String> others = partners.computeIfAbsent(channel, unused -> new TreeSet<>());
        channels.stream().filter(other -> !other.equals(channel)).forEach(others::add);
      }
    }
  }

  boolean hasAnythingToJudge() {
    return !named.isEmpty() || shared.keySet().stream().anyMatch(name -> lone(name) > 0);
  }

  /** The channels with which this one shares any fill. */
  Set<String> partners(String channel) {
    return partners.getOrDefault(channel, Set.of());
  }

  /**
   * The channels of which one should have a fill that this channel has, or none.
   *
   * @param seenOn all channels that have the fill
   * @param knowsOrder whether a channel has any event of the fill's order
   */
  Set<String> lacking(String channel, Set<String> seenOn, Predicate<String> knowsOrder) {
    Set<String> dropCopies = new TreeSet<>();
    Set<String> sessions = new TreeSet<>();
    for (Pair pair : named) {
      if (pair.session().equals(channel)) {
        dropCopies.add(pair.dropCopy());
      } else if (pair.dropCopy().equals(channel)) {
        sessions.add(pair.session());
      }
    }

    if (!dropCopies.isEmpty()) {
      dropCopies.removeAll(seenOn);
      return dropCopies;
    } else if (seenOn.size() > 1) {
      return Set.of();
    } else if (!sessions.isEmpty()) {
      return sessions;
    }

    Set<String> knowing =
        partners(channel).stream()
            .filter(knowsOrder)
            .collect(Collectors.toCollection(TreeSet::new));
    // A drop copy may also cover sessions that are not loaded. It then shares few of its fills.
    boolean isCovered =
        orderSessions.contains(channel) || shared.getOrDefault(channel, 0L) >= lone(channel);
    return knowing.isEmpty() && isCovered ? partners(channel) : knowing;
  }

  private long lone(String channel) {
    return fills.getOrDefault(channel, 0L) - shared.getOrDefault(channel, 0L);
  }
}
