package io.tapelake.cli;

import static io.tapelake.cli.SharedStack.run;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A real disposal would take the history of the tables that other tests share. */
@ExtendWith(SharedStack.class)
class RetentionCommandsTest {
  @Test
  void aHoldIsListedAndStopsDisposalUntilItIsReleased() {
    run("hold", "place", "inquiry", "--from=1990-01-02", "--by=ann", "--reason=O'Neil").lines();
    try {
      assertThat(run("hold", "list").lines())
          .anyMatch(line -> line.matches("inquiry,.*,ann,O'Neil,1990-01-02,.*"));
      assertThat(run("dispose", "--dry-run").err())
          .contains("Hold inquiry keeps the days from 1990-01-02.");
    } finally {
      run("hold", "release", "inquiry", "--reason=closed").lines();
    }

    assertThat(run("hold", "list").out()).doesNotContain("inquiry");
    assertThat(SharedStack.sql("SELECT step FROM holds WHERE hold_name = 'inquiry' ORDER BY entry"))
        .containsExactly("PLACED", "RELEASED");
  }

  @Test
  void unclearOrEarlyRequestsAreRefused() {
    assertThat(run("dispose").status()).isEqualTo(2);
    assertThat(run("hold", "place", "a", "--reason=why", "--snapshot=orders").status())
        .isEqualTo(2);
    assertThat(run("dispose", "--dry-run", "--before=2200-01-01").err())
        .contains("retention.records");
  }

  @Test
  void storageGivesRowsOrRules() {
    assertThat(run("storage").lines()).anyMatch(line -> line.startsWith("orders,HOT,"));
    assertThat(run("storage", "--lifecycle").out()).startsWith("{\"Rules\"").contains("GLACIER_IR");
  }
}
