package io.tapelake.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WithdrawCommandTest {
  @ParameterizedTest
  @CsvSource({
    "withdraw --reason wrong, Name a FILE",
    "withdraw --date 2020-01-30 --reason wrong, Name a FILE",
    "withdraw day.itch, --reason",
    "withdraw day.itch --reason=, --reason",
    "withdraw day.itch --reason wrong --by=, --by",
    "withdraw day.itch other.itch --reason wrong, other.itch",
    "withdraw day.itch --list, --list"
  })
  void anUnclearCommandIsRefusedBeforeTheStackIsUsed(String line, String advice) {
    Run run = Run.of((Object[]) line.split(" "));

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).contains(advice);
  }
}
