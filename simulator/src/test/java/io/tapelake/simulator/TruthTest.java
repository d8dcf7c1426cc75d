package io.tapelake.simulator;

import static io.tapelake.simulator.DecodedDay.DEFAULT;
import static io.tapelake.simulator.DecodedDay.FIX;
import static io.tapelake.simulator.DecodedDay.is;
import static io.tapelake.simulator.DecodedDay.text;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.events.Column;
import io.tapelake.events.Decimals;
import io.tapelake.events.Event;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Checks the truth against the decoded drop copy, with none of the simulator's own counting. */
class TruthTest {
  private static final List<Episode> TRUTH = DEFAULT.report().truth();
  private static final Map<String, String> OWNERS =
      DecodedDay.SIMULATION
          .accountsCsv()
          .lines()
          .map(line -> line.split(",", -1))
          .collect(Collectors.toMap(row -> row[0], row -> row[1]));
  private static final Map<String, List<Event>> FLOWS =
      FIX.stream().collect(Collectors.groupingBy(TruthTest::pair));

  @Test
  void everyRuleHasSixOfEachAndEveryCaseBothSides() {
    assertThat(DEFAULT.report().dropped()).isEmpty();
    assertThat(count(episode -> !episode.isNamedCase(), episode -> episode.rule() + episode.kind()))
        .hasSize(20)
        .containsOnly(6L);
    assertThat(
            count(
                Episode::isNamedCase,
                episode -> episode.variant() + episode.kind() + episode.side()))
        .hasSize(20)
        .containsOnly(1L);
    assertThat(TRUTH.stream().flatMap(TruthTest::pairs)).doesNotHaveDuplicates();
  }

  @Test
  void eachEpisodeIsInTheDropCopyAndItsOwnersAlsoTradeElsewhere() {
    for (Episode episode : TRUTH) {
      assertThat(events(episode)).as(episode.toString()).isNotEmpty();
      assertThat(FLOWS.keySet())
          .filteredOn(pair -> pair.startsWith(episode.owners().get(0)))
          .hasSizeGreaterThan(5);
    }
  }

  @Test
  void onlyPlantedOwnersBreachTheOrderToTradeRatio() {
    assertThat(flowsThat(TruthTest::breachesRatio)).isEqualTo(guiltyOf("order_to_trade"));
  }

  @Test
  void onlyPlantedOwnersPullAMassOfOrders() {
    Set<String> expected = guiltyOf("cancel_burst");
    TRUTH.stream()
        .filter(episode -> episode.variant().contains("requot"))
        .flatMap(TruthTest::pairs)
        .forEach(expected::add);

    assertThat(flowsThat(flow -> mostInASecond(flow, TruthTest::isOwnCancel) >= 100))
        .isEqualTo(expected);
    assertThat(flowsThat(flow -> mostInASecond(flow, TruthTest::isOwnCancel) > 20))
        .isEqualTo(expected);
  }

  @Test
  void stuffingAndItsTwinsAloneReachFiveHundredMessagesASecond() {
    assertThat(flowsThat(flow -> mostInASecond(flow, event -> true) >= 500))
        .isEqualTo(plantedAs("quote_stuffing"));
  }

  @Test
  void ownersMeetThemselvesOnlyInWashEpisodes() {
    Set<String> selfMatched =
        flowsThat(
            flow -> {
              List<String> matches =
                  flow.stream()
                      .filter(event -> is(event, "FILL"))
                      .map(event -> text(event, Column.MATCH_ID) + text(event, Column.SIDE))
                      .distinct()
                      .map(match -> match.replaceAll("\\D", ""))
                      .toList();
              return matches.stream().distinct().count() < matches.size();
            });

    assertThat(selfMatched).isNotEmpty().isSubsetOf(plantedAs("wash_trade"));
  }

  @Test
  void spoofersShowTwiceWhatTheyTradeAndNeverTradeIt() {
    List<Episode> spoofs =
        TRUTH.stream()
            .filter(
                episode ->
                    breaks(episode, "spoofing")
                        && !episode.variant().matches(".*(mirrored|coscia|trillium|iceberg).*"))
            .toList();

    assertThat(spoofs).hasSizeGreaterThan(10);
    for (Episode episode : spoofs) {
      List<Event> events = events(episode);
      Predicate<Event> real = event -> text(event, Column.SIDE).equals(episode.side());
      long shown =
          events.stream()
              .filter(real.negate().and(event -> is(event, "NEW")))
              .mapToLong(event -> event.number(Column.QUANTITY))
              .sum();
      assertThat(events)
          .as(episode.toString())
          .filteredOn(event -> is(event, "FILL"))
          .isNotEmpty()
          .allMatch(real)
          .allMatch(event -> 2 * event.number(Column.QUANTITY) <= shown);
    }
  }

  @Test
  void whatFindsNoRoomIsReportedAndLeftOutOfTheTruth() {
    DayReport report =
        DecodedDay.next(new Simulation(3, DecodedDay.DATE, new Size(1, 1000, 1))).report();

    assertThat(report.dropped())
        .contains("marking_the_close abuse case_athena: no symbol was free");
    assertThat(report.truth().size() + report.dropped().size()).isEqualTo(40);
  }

  private static boolean breachesRatio(List<Event> flow) {
    return Simulation.VENUES.stream()
        .anyMatch(
            venue -> {
              long orders = 0;
              long volume = 0;
              long traded = 0;
              Set<String> executed = new HashSet<>();
              for (Event event :
                  flow.stream().filter(one -> text(one, Column.VENUE).equals(venue)).toList()) {
                boolean counts =
                    !event.has(Column.CANCEL_REASON)
                        && !text(event, Column.ORDER_TYPE).equals("PEGGED");
                int weight = is(event, "NEW") || (counts && is(event, "CANCEL")) ? 1 : 0;
                weight += counts && is(event, "REPLACE") ? 2 : 0;
                orders += weight;
                volume += weight * event.number(Column.QUANTITY) / Decimals.ONE;
                if (is(event, "FILL")) {
                  executed.add(text(event, Column.ORDER_ID));
                  traded += event.number(Column.LAST_QUANTITY) / Decimals.ONE;
                }
              }

              return orders > (Simulation.MAX_RATIO_BY_NUMBER + 1L) * Math.max(executed.size(), 1)
                  || (traded > 0 && volume > (Simulation.MAX_RATIO_BY_VOLUME + 1) * traded);
            });
  }

  private static boolean isOwnCancel(Event event) {
    return is(event, "CANCEL") && text(event, Column.INITIATOR).equals("CLIENT");
  }

  private static int mostInASecond(List<Event> flow, Predicate<Event> counts) {
    long[] times =
        flow.stream().filter(counts).mapToLong(event -> event.number(Column.TS_NS)).toArray();
    int most = 0;
    for (int first = 0, last = 0; last < times.length; last++) {
      while (times[last] - times[first] > Clock.SECOND) {
        first++;
      }

      most = Math.max(most, last - first + 1);
    }

    return most;
  }

  private static List<Event> events(Episode episode) {
    return pairs(episode)
        .flatMap(pair -> FLOWS.getOrDefault(pair, List.of()).stream())
        .filter(
            event ->
                event.number(Column.TS_NS) >= episode.startNs()
                    && event.number(Column.TS_NS) <= episode.endNs())
        .toList();
  }

  private static Set<String> flowsThat(Predicate<List<Event>> test) {
    return sorted(
        FLOWS.entrySet().stream()
            .filter(flow -> test.test(flow.getValue()))
            .map(Map.Entry::getKey));
  }

  private static Set<String> guiltyOf(String rule) {
    return sorted(
        TRUTH.stream().filter(episode -> breaks(episode, rule)).flatMap(TruthTest::pairs));
  }

  private static Set<String> plantedAs(String rule) {
    return sorted(
        TRUTH.stream().filter(episode -> episode.rule().equals(rule)).flatMap(TruthTest::pairs));
  }

  private static Set<String> sorted(Stream<String> pairs) {
    return pairs.collect(Collectors.toCollection(TreeSet::new));
  }

  private static boolean breaks(Episode episode, String rule) {
    return episode.kind() == Episode.Kind.ABUSE
        && (episode.rule().equals(rule) || episode.alsoRules().contains(rule));
  }

  private static List<Long> count(Predicate<Episode> filter, Function<Episode, String> key) {
    return List.copyOf(
        TRUTH.stream()
            .filter(filter)
            .collect(Collectors.groupingBy(key, Collectors.counting()))
            .values());
  }

  private static Stream<String> pairs(Episode episode) {
    return episode.owners().stream().map(owner -> owner + " " + episode.symbol());
  }

  private static String pair(Event event) {
    return OWNERS.get(text(event, Column.ACCOUNT)) + " " + text(event, Column.SYMBOL);
  }
}
