package io.tapelake.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SharedStack.class)
class TcaAndExportTest {
  private static final String DATE = "--date=2025-11-18";

  @Test
  void textStaysTextAndOnlyCsvForPeopleIsGuarded(@TempDir Path folder) throws IOException {
    String report =
        "8=FIX.4.4|35=8|49=TCAVENUE|56=TCAFIRM|52=20251118-15:00:0%1$d|34=%1$d|17=T%1$d|11=T|37=1|"
            + "55=O'NEIL|109==1+1|54=2|38=100|40=2|44=10|15=USD|100=XNAS|%2$s|10=000|\n";
    Path log =
        Files.writeString(
            folder.resolve("costs.fix"),
            report.formatted(1, "150=0|39=0|151=100")
                + report.formatted(2, "150=F|39=2|151=0|32=100|31=10|12=-0.2"));
    SharedStack.run("ingest", log).lines();

    assertThat(SharedStack.run("tca", DATE, "--symbol=O'NEIL").lines())
        .last()
        .asString()
        .contains(",O'NEIL,", ",'=1+1,", ",100,100,1000,1,1,", ",-0.2,");

    Path out = folder.resolve("an export");
    assertThat(SharedStack.run("export", "rts24", DATE, "--out", out).lines())
        .startsWith("field,unfilled,applicable", "01_submitting_entity,2,2");
    assertThat(out.resolve("rts24-2025-11-18.csv")).content().contains(",O'NEIL,", ",=1+1,");

    Path earlier = folder.resolve("earlier");
    SharedStack.run("export", "cat", DATE, "--out", earlier, "--as-of=2020-01-01T00:00:00Z")
        .lines();
    assertThat(earlier.resolve("cat-2025-11-18.jsonl")).isEmptyFile();
  }

  @Test
  void wrongUsageExitsWith2() {
    assertThat(SharedStack.run("tca").status()).isEqualTo(2);
    assertThat(SharedStack.run("tca", DATE, "--as-of=2025-11-18T25:00Z").status()).isEqualTo(2);
    assertThat(SharedStack.run("export").status()).isEqualTo(2);
    assertThat(SharedStack.run("export", "cat", DATE, "--imid=far too long").status()).isEqualTo(2);
  }
}
