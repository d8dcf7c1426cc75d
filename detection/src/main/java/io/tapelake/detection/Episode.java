package io.tapelake.detection;

import io.tapelake.events.Origin;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** One alert, with the occurrences that its versions are made from. */
final class Episode implements Stored {
  private static final int POINTS_A_REPEAT = 5;
  private static final int MAX_REPEAT_POINTS = 15;
  private static final Comparator<Alert.EventRef> IN_TIME =
      Comparator.comparingLong(Alert.EventRef::tsNs)
          .thenComparing(Alert.EventRef::channel)
          .thenComparingLong(Alert.EventRef::sequence)
          .thenComparing(Alert.EventRef::orderId);

  Rule rule = Rule.SPOOFING;
  final Set<String> owners = new TreeSet<>();
  long endNs = Long.MIN_VALUE;
  private String id = "";
  private String owner = "";
  private @Nullable String desk;
  private String symbol = "";
  private long date;
  private long startNs = Times.NEVER;
  private int version;
  private int earlierEpisodes;
  private long omitted;
  private final SortedMap<String, String> parameters = new TreeMap<>();
  private final SortedMap<String, String> reference = new TreeMap<>();
  private final TreeSet<Alert.EventRef> events = new TreeSet<>(IN_TIME);
  private final List<Occurrence> occurrences = new ArrayList<>();

  private static final class Occurrence implements Stored {
    String summary = "";
    int score;
    long neededQuantity;
    boolean undone;
    final List<Fill> fills = new ArrayList<>();
    final List<Alert.Measurement> measurements = new ArrayList<>();

    @Override
    public void transfer(Archive archive) {
      summary = archive.text(summary);
      score = archive.count(score);
      neededQuantity = archive.number(neededQuantity);
      undone = archive.flag(undone);
      archive.all(fills, Fill::new);
      archive.values(
          measurements,
          new Alert.Measurement("", 0, null),
          each ->
              new Alert.Measurement(
                  archive.text(each.name()),
                  archive.real(each.value()),
                  archive.optionalText(each.threshold())));
    }
  }

  static Episode start(Finding finding, Day day, int earlierEpisodes) {
    Episode episode = new Episode();
    episode.rule = finding.rule;
    episode.owner = finding.owner;
    episode.desk = finding.desk;
    episode.symbol = day.symbol;
    episode.date = day.date;
    episode.earlierEpisodes = earlierEpisodes;
    episode.parameters.putAll(day.parameters.describe(finding.rule));
    // Cases refer to alerts by id, so this recipe is a stored format.
    String name =
        String.join(
            "\0",
            finding.rule.ruleName(),
            finding.owner,
            day.symbol,
            Long.toString(day.date),
            Long.toString(finding.startNs));
    episode.id =
        LocalDate.ofEpochDay(day.date).toString().replace("-", "")
            + "-"
            + HexFormat.of()
                .toHexDigits(Origin.HASH.hashBytesToLong(name.getBytes(StandardCharsets.UTF_8)));
    return episode;
  }

  void add(Finding finding) {
    Occurrence occurrence = new Occurrence();
    occurrence.summary = finding.summary;
    occurrence.score = finding.score();
    occurrence.neededQuantity = finding.neededQuantity;
    occurrence.fills.addAll(finding.fills);
    occurrence.measurements.addAll(finding.measurements());
    occurrences.add(occurrence);
    owners.add(finding.owner);
    owners.addAll(finding.counterparties);
    startNs = Math.min(startNs, finding.startNs);
    endNs = Math.max(endNs, finding.endNs);
    reference.putAll(finding.reference);
    omitted += finding.omitted;
    finding.events.forEach(this::cite);
  }

  /** Whether the amendment of this fill has undone an occurrence. */
  boolean undermine(Fill fill, Alert.EventRef amendment) {
    boolean changed = false;
    for (Occurrence occurrence : occurrences) {
      if (!occurrence.undone
          && occurrence.fills.contains(fill)
          && Fill.total(occurrence.fills) < occurrence.neededQuantity) {
        occurrence.undone = true;
        changed = true;
      }
    }

    if (changed) {
      cite(amendment);
    }

    return changed;
  }

  void collectFills(Set<Fill> fills) {
    occurrences.forEach(occurrence -> fills.addAll(occurrence.fills));
  }

  Alert nextVersion(long nowNs, Context context) {
    List<Occurrence> standing = occurrences.stream().filter(each -> !each.undone).toList();
    Occurrence strongest =
        Collections.max(
            standing.isEmpty() ? occurrences : standing, Comparator.comparingInt(o -> o.score));
    int repeats = standing.size() - 1 + earlierEpisodes;
    int score = strongest.score + Math.min(MAX_REPEAT_POINTS, POINTS_A_REPEAT * repeats);
    String summary = strongest.summary;
    if (standing.isEmpty()) {
      summary = "A bust or correction has undone this alert, which said: " + summary;
    } else if (standing.size() > 1) {
      summary += " The pattern occurred " + standing.size() + " times.";
    }

    return new Alert(
        id,
        ++version,
        standing.isEmpty() ? Alert.Status.SUPERSEDED : Alert.Status.OPEN,
        context.source,
        rule,
        rule.version(),
        owner,
        owners.stream().filter(name -> !name.equals(owner)).toList(),
        desk,
        symbol,
        LocalDate.ofEpochDay(date),
        startNs,
        endNs,
        nowNs,
        standing.isEmpty() ? 0 : Math.min(100, score),
        standing.size(),
        summary,
        List.copyOf(strongest.measurements),
        Collections.unmodifiableSortedMap(new TreeMap<>(parameters)),
        Collections.unmodifiableSortedMap(new TreeMap<>(reference)),
        List.copyOf(events),
        (int) Math.min(Integer.MAX_VALUE, omitted));
  }

  @Override
  public void transfer(Archive archive) {
    rule = archive.constant(rule);
    archive.values(owners, "", archive::text);
    endNs = archive.number(endNs);
    id = archive.text(id);
    owner = archive.text(owner);
    desk = archive.optionalText(desk);
    symbol = archive.text(symbol);
    date = archive.number(date);
    startNs = archive.number(startNs);
    version = archive.count(version);
    earlierEpisodes = archive.count(earlierEpisodes);
    omitted = archive.number(omitted);
    archive.texts(parameters);
    archive.texts(reference);
    archive.values(events, Order.NO_EVENT, archive::event);
    archive.all(occurrences, Occurrence::new);
  }

  /** Keeps the first events and the last, since how an episode began and ended matter most. */
  private void cite(Alert.EventRef event) {
    events.add(event);
    if (events.size() > Alert.MAX_EVENTS) {
      events.remove(events.stream().skip(Alert.MAX_EVENTS / 2).findFirst().orElseThrow());
      omitted++;
    }
  }
}
