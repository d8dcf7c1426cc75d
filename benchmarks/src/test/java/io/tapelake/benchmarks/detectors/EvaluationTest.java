package io.tapelake.benchmarks.detectors;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.detection.Alert;
import io.tapelake.detection.Thresholds;
import io.tapelake.simulator.Size;
import io.tapelake.testing.SharedData;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Short forms of the evaluation, on a tuning seed. They guard against regressions only. */
class EvaluationTest {
  private static SimulatedDay day;
  private static List<Alert> alerts;

  @BeforeAll
  static void play() throws IOException {
    day = new SimulatedDay(1, Size.DEFAULT);
    alerts = day.withBook(Thresholds.defaults()).open();
  }

  @Test
  void eachRuleFindsItsEpisodesAndLittleElse() {
    assertThat(score(alerts).rules)
        .allSatisfy(
            (rule, tally) -> {
              assertThat(tally.recall()).as(rule).isGreaterThan(0.8);
              assertThat(tally.precision()).as(rule).isGreaterThan(0.8);
            });
  }

  @Test
  void namedCasesAreCaughtOnBothSidesAndTheirTwinsAreNot() {
    assertThat(score(alerts).cases)
        .hasSize(10)
        .allSatisfy(
            (name, tally) -> {
              assertThat(tally.found).as(name).isEqualTo(tally.episodes);
              assertThat(tally.twinsAlerted).as(name).isZero();
            });
  }

  @Test
  void eachRuleWorksFromTheDropCopyAlone() {
    assertThat(score(day.fromDropCopy(Thresholds.defaults()).open()).rules)
        .allSatisfy((rule, tally) -> assertThat(tally.recall()).as(rule).isBetween(0.5, 1.0));
  }

  @Test
  void aSecondAlertForAnEpisodeIsFalseAndSilenceFindsNothing() {
    List<Alert> twice = new ArrayList<>(alerts);
    twice.addAll(alerts);
    assertThat(score(twice).rules.values()).allMatch(tally -> tally.precision() <= 0.5);
    assertThat(score(List.of()).rules.values()).allMatch(tally -> tally.recall() == 0);
  }

  @Test
  void realFlowRaisesFewAlertsAndAPlantedCaseIsCaught() throws IOException {
    long events = 0;
    long raised = 0;
    for (String name : RealFlow.FILES) {
      RealFlow flow = new RealFlow(SharedData.file(name));
      for (long seed = 1; seed <= 4; seed++) {
        RealFlow.Result result = flow.deal(seed, true, Thresholds.defaults());
        assertThat(result.caught()).as("%s, seed %d", name, seed).isTrue();
        events += result.events();
        raised += result.alerts().size();
      }
    }

    assertThat(raised * 10_000).isLessThan(events);
  }

  private static Scores score(List<Alert> standing) {
    Scores scores = new Scores();
    scores.add(1, day.truth, standing);
    return scores;
  }
}
