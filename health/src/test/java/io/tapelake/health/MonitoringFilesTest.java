package io.tapelake.health;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.testing.SharedData;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class MonitoringFilesTest {
  @Test
  void theDashboardUsesOnlyMetricsAndLabelsThatAreGiven() throws IOException {
    Report report = new Report();
    for (Kind kind : Kind.values()) {
      Row row = report.add(new Row(kind, "name"));
      kind.figures().stream().filter(one -> !one.metric.isEmpty()).forEach(one -> row.set(one, 1));
    }
    report.unknown("name", "");
    String given = Metrics.text(report);

    List<String> queries = all("(\"expr\": [^}]*(}}[^}]*)*)", read("deploy/grafana/tapelake.json"));
    assertThat(queries).hasSizeGreaterThan(10);
    for (String query : queries) {
      assertThat(all("(tapelake_\\w+)", query)).as(query).isNotEmpty();
      for (String metric : all("(tapelake_\\w+)", query)) {
        List<String> samples = all("(?m)^" + metric + "([{ ].*)", given);
        assertThat(samples).as(metric).isNotEmpty();
        assertThat(all("\\{\\{(\\w+)", query)).as(query).isSubsetOf(all("(\\w+)=", samples.get(0)));
      }
    }
  }

  @Test
  void eachAlertLinksToItsEntryInTheRunbook() throws IOException {
    String rules = read("deploy/prometheus/alerts.yml");
    List<String> alerts = all("- alert: (\\w+)", rules);

    assertThat(all("(?m)^## (.*)", read("docs/runbook.md"))).isNotEmpty().isEqualTo(alerts);
    assertThat(all("runbook: \"docs/runbook.md#(\\w+)\"", rules))
        .isEqualTo(alerts.stream().map(alert -> alert.toLowerCase(Locale.ROOT)).toList());
  }

  private static String read(String file) throws IOException {
    return Files.readString(SharedData.checkout().resolve(file));
  }

  private static List<String> all(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().map(match -> match.group(1)).toList();
  }
}
