package io.tapelake.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.reference.CsvOptions;
import io.tapelake.reference.ReferenceFile;
import io.tapelake.reference.ReferenceKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SimulateCommandTest {
  @TempDir Path folder;

  @Test
  void writesWeekdaysThatTheOtherCommandsRead() {
    Path out = folder.resolve("two days");
    Run run =
        Run.of(
            "simulate",
            "--out",
            out,
            "--date",
            "2026-03-06",
            "--days",
            2,
            "--symbols",
            3,
            "--events",
            1000,
            "--episodes",
            0,
            "--format",
            "csv");
    Path monday = out.resolve("2026-03-09.venue-DEMB.itch");
    int messages = Run.of("decode", monday, "--format", "json").lines().size();

    assertThat(run.lines())
        .hasSize(13)
        .anyMatch(line -> line.startsWith(monday + ",ITCH messages," + messages + ","));
    assertThat(run.err()).contains("ingest '" + out + "'/*.fix");
    assertThat(Run.of("decode", out.resolve("2026-03-06.drop-copy.fix")).out()).contains("ACCT-");
    for (ReferenceKind kind : List.of(ReferenceKind.ACCOUNTS, ReferenceKind.INSTRUMENTS)) {
      ReferenceFile file =
          ReferenceFile.read(kind, out.resolve(kind + ".csv"), new CsvOptions(null, null, null));
      assertThat(file.ignoredColumns()).isEmpty();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "--symbols=0, Cannot simulate 0 symbols",
    "--days=0, Cannot simulate 0 days",
    "--rate=0, Cannot play 0 messages a second",
    "--port=9000, without --rate",
    "--rate=5 --days=2, always today's"
  })
  void refusesWrongUsageBeforeWriting(String options, String refusal) {
    List<Object> args = new ArrayList<>(List.of("simulate", "--out", folder));
    args.addAll(List.of(options.split(" ", -1)));
    Run run = Run.of(args.toArray());

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains(refusal);
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void namesAFolderThatCannotBeWritten() throws IOException {
    Path file = Files.createFile(folder.resolve("taken"));
    Run run = Run.of("simulate", "--out", file);

    assertThat(run.status()).isEqualTo(1);
    assertThat(run.err()).startsWith("Cannot write the simulated market to " + file);
  }
}
