package io.tapelake.withdrawal;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import io.tapelake.events.Channel;
import io.tapelake.events.TapelakeException;
import io.tapelake.ingest.Opening;
import io.tapelake.withdrawal.History.FirstBytes;
import io.tapelake.withdrawal.Request.Consent;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Decides what a request takes out of the channels' memory, or why it cannot. */
final class Scope {
  private static final int MOST_LISTED = 5;

  // The names that the archive job and live feeds give as their input.
  private static final String ARCHIVE_JOB = "Kafka";
  private static final String FEED = "feed ";

  private final Request request;
  private final History history;
  private final Map<Channel, List<Contribution>> byTrunk;
  private final List<Contribution> named;
  private final Set<Contribution> taken = new LinkedHashSet<>();

  /** Throws a {@link TapelakeException} if the request would take more than it consents to. */
  Scope(Request request, History history) {
    this.request = request;
    this.history = history;
    this.byTrunk = history.contributions().stream().collect(groupingBy(each -> each.trunk));
    this.named = history.contributions().stream().filter(this::isNamed).toList();
    named.forEach(this::take);
    requireOwnMessages();
    requireOneLoad();
    requireNoDependents();
  }

  boolean isEmpty() {
    return taken.isEmpty();
  }

  List<Contribution> contributions() {
    return List.copyOf(taken);
  }

  /** Left in place, these would refuse the file under its right name. */
  List<FirstBytes> firstBytes() {
    Map<Long, Set<Long>> loadsByKey = new HashMap<>();
    Set<Long> emptied = new HashSet<>();
    for (Contribution each : taken) {
      long key = Opening.key(each.trunk);
      loadsByKey.computeIfAbsent(key, unused -> new HashSet<>()).addAll(each.loads);
      // A load that was killed early has left its first bytes and nothing else.
      if (staying(each).findAny().isEmpty()) {
        emptied.add(key);
      }
    }

    List<FirstBytes> forgotten = new ArrayList<>();
    for (FirstBytes entry : history.firstBytes()) {
      long key = entry.marks().getKeys(0);
      if (emptied.contains(key)
          || loadsByKey.getOrDefault(key, Set.of()).contains(entry.marks().getLoadNs())) {
        forgotten.add(entry);
      }
    }

    return forgotten;
  }

  /** All that must be held. */
  Set<Channel> channels() {
    Set<Channel> channels = new LinkedHashSet<>();
    taken.forEach(each -> channels.add(each.channel));
    firstBytes().forEach(entry -> channels.add(entry.memory()));
    return channels;
  }

  /** Sentences on what goes without being named, and on what stays although it is related. */
  Set<String> warnings() {
    Set<String> warnings = new LinkedHashSet<>();
    for (Contribution each : taken) {
      if (!named.contains(each)) {
        warnings.add(
            each.hasMessages()
                ? "This also takes %s, which depends on what was named.".formatted(each)
                : "%s had messages in common with what is withdrawn. Load it again if you want them."
                    .formatted(each.input));
      } else if (each.loads.size() > 1 && !each.input.startsWith(FEED)) {
        warnings.add(
            "%s was loaded more than once into the same channel. This takes all those loads."
                .formatted(each.input));
      }

      if (each.hasMessages() && each.input.startsWith(FEED)) {
        warnings.add(
            "Some rows came from %s. They come back only if a log or capture has them, or they are sent again."
                .formatted(each.input));
      }

      for (Contribution other : staying(each).toList()) {
        if (each.hasSkippedFor(other)) {
          warnings.add(
              "Messages that %s has in common with %s stay.".formatted(each.input, other.input));
        } else if (each.channel.identity() == Channel.Identity.SEQUENCE && other.follows(each)) {
          warnings.add(
              "%s stays, and may have taken symbols, sides and prices from orders that go."
                  .formatted(other));
        }
      }
    }

    return warnings;
  }

  /** For an empty scope: says so, with the names that the user may have meant. */
  TapelakeException nothingLoaded() {
    Path file = request.file();
    String name = file == null ? "" : File.separator + file.getFileName();
    String similar =
        listed(
            history.contributions().stream()
                .filter(
                    each ->
                        file == null
                            ? each.trunk.name().equals(request.channel())
                            : each.input.endsWith(name)));
    return refusal(
        "no such load is stored. "
            + (similar.isEmpty()
                ? "Table receipts has each load's input, channel and trading_date"
                : "These are: " + similar));
  }

  private boolean isNamed(Contribution each) {
    Path file = request.file();
    String channel = request.channel();
    if (file == null) {
      return each.channel.name().equals(channel)
          && Objects.equals(each.channel.day(), request.date());
    }

    return each.input.equals(file.toString())
        && (channel == null
            || channel.equals(each.channel.name())
            || channel.equals(each.trunk.name()))
        && (request.date() == null || request.date().equals(each.channel.day()));
  }

  private void take(Contribution each) {
    if (taken.add(each)) {
      staying(each).filter(other -> other.dependsOn(each)).toList().forEach(this::take);
    }
  }

  private Stream<Contribution> staying(Contribution beside) {
    return byTrunk.getOrDefault(beside.trunk, List.of()).stream()
        .filter(other -> !taken.contains(other));
  }

  private void requireOwnMessages() {
    if (named.stream().anyMatch(each -> each.input.equals(ARCHIVE_JOB))) {
      throw refusal("those dead letters are the archive job's own, and cannot be loaded again");
    }

    String lenders =
        listed(named.stream().flatMap(each -> staying(each).filter(each::hasSkippedFor)));
    if (!lenders.isEmpty() && named.stream().noneMatch(Contribution::hasMessages)) {
      throw refusal("it stored nothing, as its messages had come from " + lenders);
    }
  }

  // A log that is rotated every night has one path and a year of loads.
  private void requireOneLoad() {
    if (request.file() == null || request.consents().contains(Consent.ALL_LOADS)) {
      return;
    }

    Set<Channel> all = new LinkedHashSet<>();
    Map<Long, Set<Channel>> byLoad = new HashMap<>();
    for (Contribution each : named) {
      if (each.channel.day() != null) {
        all.add(each.trunk);
        each.loads.forEach(
            load -> byLoad.computeIfAbsent(load, unused -> new HashSet<>()).add(each.trunk));
      }
    }

    if (!all.isEmpty() && !byLoad.containsValue(all)) {
      throw refusal(
          "it was loaded more than once, into "
              + listed(all.stream().map(Contribution::place))
              + ". Choose with --date or --channel, or give --all-loads");
    }
  }

  private void requireNoDependents() {
    String dependents =
        listed(taken.stream().filter(each -> each.hasMessages() && !named.contains(each)));
    if (!dependents.isEmpty() && !request.consents().contains(Consent.WITH_DEPENDENTS)) {
      throw refusal(
          "other loads have skipped messages that it had, or branched off it: "
              + dependents
              + ". Give --with-dependents to take those too, and load them again afterwards");
    }
  }

  private TapelakeException refusal(String cause) {
    return new TapelakeException("Cannot withdraw " + request.arguments() + ": " + cause + ".");
  }

  private static String listed(Stream<?> things) {
    List<String> all = things.map(Object::toString).distinct().toList();
    return all.stream().limit(MOST_LISTED).collect(joining(", "))
        + (all.size() > MOST_LISTED ? " and " + (all.size() - MOST_LISTED) + " more" : "");
  }
}
