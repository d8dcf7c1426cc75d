package io.tapelake.jobjar;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapelake.events.TapelakeException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MainTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--home=. | The jobs are archive, compaction, derive, live, replay",
        "archiv | 'archiv'",
        "replay | --date",
        "replay --date=2026-02-30 | '2026-02-30' is not a date",
        "live --parallelism=0 | from 1 to 1024",
        "derive --parallelism=2 | other than 1",
        "compaction --close=2199-01-01 | after tomorrow",
        "archive --home=absent | absent as a home"
      })
  void wrongUsageIsRefusedBeforeAnythingIsSubmitted(String arguments, String advice) {
    assertThatThrownBy(() -> Main.main(arguments.split(" ", -1)))
        .isInstanceOf(TapelakeException.class)
        .hasMessageContaining(advice);
  }
}
