package io.tapelake.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.simulator.SyntheticDay;
import io.tapelake.testing.SharedData;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WithoutStackTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "ingets",
        "ingest",
        "sql",
        "decode f --date 30/01/2020",
        "decode f --venue NASDAQ",
        "decode f --protocol smtp",
        "decode f --channel a#2",
        "status --format xml"
      })
  void wrongUsageExitsWithTwo(String line) {
    Run run = Run.of((Object[]) (line.isEmpty() ? new String[0] : line.split(" ")));

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).contains("help").doesNotContain("Exception");
  }

  @Test
  void commandsThatNeedTheStackSayHowToStartIt() throws IOException {
    for (Run run :
        List.of(
            Run.of("sql", "-- A comment\nSELECT 1", "--home", folder),
            Run.of("--home", folder, "ingest", itch(), "--date", "2020-01-30"))) {
      assertThat(run.status()).isEqualTo(1);
      assertThat(run.err()).hasLineCount(1).contains("tapelake up");
    }

    assertThat(Run.of("status", "--home", folder).status()).isEqualTo(1);
  }

  @Test
  void aMissingDateIsAskedForOrRefused() throws IOException {
    Run script = Run.of("decode", itch());
    Run person = Run.answering("soon\n2020-01-30\n", "decode", itch(), "--format", "json");

    assertThat(script.status()).isEqualTo(2);
    assertThat(script.err()).hasLineCount(1).contains("day.itch", "--date");
    assertThat(person.lines())
        .hasSize(50)
        .allMatch(line -> line.contains("\"trading_date\":\"2020-01-30\""));
  }

  @Test
  void decodePrintsARealFileUnderTheTablesNames() {
    List<String> lines =
        Run.of("decode", SharedData.file("itch/aapl-20200130.itch"), "--format", "csv").lines();

    assertThat(lines).hasSize(10_001);
    assertThat(lines.get(0)).startsWith("ts,ts_ns,trading_date,venue,symbol,event_type,");
    assertThat(lines.subList(1, lines.size())).allMatch(s -> s.contains(",2020-01-30,XNAS,AAPL,"));
  }

  private Path itch() throws IOException {
    Path file = folder.resolve("day.itch");
    try (OutputStream out = Files.newOutputStream(file)) {
      new SyntheticDay(1, 2, 50).writeItch(out);
    }

    return file;
  }
}
