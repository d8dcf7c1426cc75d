package io.tapelake.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class ShortFormTest {
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  // The build's own folder, so that the logs of a failure outlast the test.
  @Test
  void oneFaultOfEachKindLosesDoublesAndChangesNothing() {
    int status = run("--faults", "" + Fault.values().length, "--seed", "1", "--in", "target");

    assertThat(status).as("%s%s", err, out).isZero();
    for (Fault fault : Fault.values()) {
      assertThat(out.toString()).containsPattern(fault.title() + " +1\n");
    }

    for (String table :
        List.of("market_data", "orders", "dead_letters", "receipts", "executions", "commits")) {
      assertThat(out.toString()).containsPattern(table + " +[1-9][0-9]*( +0){4}\n");
    }

    assertThat(ProcessHandle.current().descendants()).isEmpty();
  }

  @Test
  void theKindsComeEquallyOftenAndSometimesTogether() {
    List<List<Fault>> rounds = Fault.rounds(203, new Random(5));

    List<Fault> all = rounds.stream().flatMap(List::stream).toList();
    assertThat(all).hasSize(203);
    for (Fault fault : Fault.values()) {
      assertThat(all.stream().filter(fault::equals).count()).isBetween(25L, 26L);
    }

    assertThat(rounds).allSatisfy(round -> assertThat(round).doesNotHaveDuplicates());
    assertThat(rounds).extracting(List::size).contains(1, 2, 3, 4);
    assertThat(Fault.rounds(203, new Random(5))).isEqualTo(rounds);
  }

  @Test
  void aMissingFolderIsWrongUsage() {
    assertThat(run("--in", "no-such-folder")).isEqualTo(2);
    assertThat(err.toString()).contains("Cannot find the folder no-such-folder.");
  }

  private int run(String... arguments) {
    return new CommandLine(new FaultCommand())
        .setOut(new PrintWriter(out))
        .setErr(new PrintWriter(err))
        .execute(arguments);
  }
}
