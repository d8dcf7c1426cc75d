package io.tapelake.cli;

import static io.tapelake.cli.SharedStack.run;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SharedStack.class)
class MaintainCommandTest {
  @Test
  void aLoadedDayIsDueUntilItIsReconciledAndAgainOnceItIsWithdrawn(@TempDir Path folder)
      throws IOException {
    Path log =
        Files.writeString(
            folder.resolve("maintained.log"),
            "8=FIX.4.4|9=0|35=D|49=KEEPER|56=B|34=1|52=20190507-15:00:01|11=C1|55=KEPT|54=1|38=9|40=1|10=000|\n");
    String due = "reconcile,receipts,2019-05-07,DUE,";
    run("ingest", log).lines();

    assertThat(maintain("--dry-run")).contains(due, "surveil,alerts,2019-05-07,DUE,");
    assertThat(run("status").out()).contains("day,2019-05-07,true,\"reconcile due, surveil due\"");
    assertThat(maintain("--only=reconcile"))
        .hasLineCount(2)
        .containsPattern("reconcile,receipts,2019-05-07,DONE,.*1 messages received and 1 rows");
    assertThat(maintain("--dry-run")).doesNotContain(due);
    assertThat(
            SharedStack.sql(
                "SELECT task, outcome FROM maintenance_runs WHERE day = DATE '2019-05-07'"))
        .containsExactly("reconcile,DONE");

    run("withdraw", log, "--reason", "test").lines();
    assertThat(maintain("--dry-run")).contains(due);
  }

  @Test
  void wrongUsage() {
    Run unknown = run("maintain", "--only", "compact");
    assertThat(unknown.status()).isEqualTo(2);
    assertThat(unknown.err()).contains("There is no task 'compact'. The tasks are reconcile, ");
    assertThat(run("maintain", "--close", "2261-01-01").status()).isEqualTo(2);
    assertThat(run("maintain", "--accept", "2019-05-07").status()).isEqualTo(2);
  }

  // The other days belong to the other classes.
  private static String maintain(String option) {
    return String.join("\n", run("maintain", "--date=2019-05-07", option).lines());
  }
}
