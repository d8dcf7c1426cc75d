package io.tapelake.benchmarks.detectors;

import io.tapelake.detection.Alert;
import io.tapelake.detection.Rule;
import io.tapelake.simulator.Episode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Matches alerts with the truth, by the rule that docs/rules.md states. */
final class Scores {
  private static final long SLACK_NS = 1_000_000_000;
  private static final Set<String> ONE_DETECTOR = Set.of("spoofing", "layering");

  final Map<String, Tally> rules = new LinkedHashMap<>();
  final Map<String, Tally> cases = new TreeMap<>();

  /** A line for each miss and each false alert. */
  final List<String> mistakes = new ArrayList<>();

  static final class Tally {
    int episodes;
    int found;
    int twins;
    int twinsAlerted;
    int alerts;
    int falseAlerts;

    double recall() {
      return (double) found / episodes;
    }

    double precision() {
      return (double) (alerts - falseAlerts) / alerts;
    }

    private void count(Episode episode, boolean alerted) {
      if (episode.kind() == Episode.Kind.ABUSE) {
        episodes++;
        found += alerted ? 1 : 0;
      } else {
        twins++;
        twinsAlerted += alerted ? 1 : 0;
      }
    }
  }

  Scores() {
    for (Rule rule : Rule.values()) {
      rules.put(rule.ruleName(), new Tally());
    }
  }

  /** Adds a day. The alerts are those that still stand at its end. */
  void add(long seed, List<Episode> truth, List<Alert> alerts) {
    for (Episode episode : truth) {
      boolean abuse = episode.kind() == Episode.Kind.ABUSE;
      boolean alerted =
          alerts.stream()
              .filter(alert -> concerns(alert, episode))
              .anyMatch(alert -> abuse ? finds(alert, episode) : !isBroken(alert, episode));
      tally(rules, episode.rule()).count(episode, alerted);
      if (episode.isNamedCase()) {
        tally(cases, episode.variant() + " " + episode.side()).count(episode, alerted);
      }

      if (abuse && !alerted) {
        mistakes.add("seed " + seed + " missed " + episode);
      }
    }

    Set<String> claimed = new HashSet<>();
    for (Alert alert : alerts) {
      String rule = alert.rule().ruleName();
      List<Episode> near = truth.stream().filter(episode -> concerns(alert, episode)).toList();
      Tally tally = tally(rules, rule);
      tally.alerts++;
      if (near.stream().noneMatch(e -> isBroken(alert, e) && claimed.add(rule + e.id()))) {
        tally.falseAlerts++;
        mistakes.add(
            "seed %d false %s in %s from %d near %s: %s %s"
                .formatted(
                    seed,
                    rule,
                    alert.symbol(),
                    alert.startNs(),
                    near.stream().map(e -> e.kind() + " " + e.rule() + " " + e.variant()).toList(),
                    alert.summary(),
                    alert.measurements().stream().map(m -> m.name() + "=" + m.value()).toList()));
      }
    }
  }

  String table() {
    StringBuilder table =
        new StringBuilder(
            """
            | Rule | Episodes | Recall | Alerts | Precision | Twins | Twins alerted |
            | --- | ---: | ---: | ---: | ---: | ---: | ---: |
            """);
    rules.forEach(
        (rule, t) ->
            table.append(
                String.format(
                    Locale.ROOT,
                    "| `%s` | %d | %.3f | %d | %.3f | %d | %d |\n",
                    rule,
                    t.episodes,
                    t.recall(),
                    t.alerts,
                    t.precision(),
                    t.twins,
                    t.twinsAlerted)));
    table.append("\n| Named case | Caught | Twins alerted |\n| --- | ---: | ---: |\n");
    cases.forEach(
        (name, t) ->
            table.append(
                "| %s | %d of %d | %d of %d |\n"
                    .formatted(name, t.found, t.episodes, t.twinsAlerted, t.twins)));
    return table.toString();
  }

  private static Tally tally(Map<String, Tally> tallies, String name) {
    return tallies.computeIfAbsent(name, unused -> new Tally());
  }

  private static boolean concerns(Alert alert, Episode episode) {
    return alert.symbol().equals(episode.symbol())
        && episode.owners().contains(alert.owner())
        && alert.startNs() <= episode.endNs() + SLACK_NS
        && alert.endNs() >= episode.startNs() - SLACK_NS;
  }

  /** Whether the truth says that the episode breaks the alert's rule. */
  private static boolean isBroken(Alert alert, Episode episode) {
    String rule = alert.rule().ruleName();
    return episode.alsoRules().contains(rule)
        || (episode.kind() == Episode.Kind.ABUSE && episode.rule().equals(rule));
  }

  private static boolean finds(Alert alert, Episode episode) {
    String rule = alert.rule().ruleName();
    return episode.rule().equals(rule)
        || (isBroken(alert, episode)
            && ONE_DETECTOR.contains(rule)
            && ONE_DETECTOR.contains(episode.rule()));
  }
}
