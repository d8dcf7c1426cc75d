package io.tapelake.detection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapelake.events.TapelakeException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ThresholdsTest {
  @Test
  void aSymbolBeatsAPrefixWhichBeatsTheGeneralValue() {
    Thresholds thresholds =
        Thresholds.parse(
            """
            spoofing.size-ratio = 3
            layering.orders = 7
            group.futures.symbols = ES*, NQ*
            group.futures.spoofing.size-ratio = 4
            group.front.symbols = ESH6
            group.front.spoofing.size-ratio = 5
            """,
            "a test");
    assertThat(thresholds.of("IBM").of(Parameter.SPOOF_SIZE_RATIO)).isEqualTo(3);
    assertThat(thresholds.of("ESM6").of(Parameter.SPOOF_SIZE_RATIO)).isEqualTo(4);
    assertThat(thresholds.of("ESH6").of(Parameter.SPOOF_SIZE_RATIO)).isEqualTo(5);
    assertThat(thresholds.of("ESH6").of(Parameter.LAYER_ORDERS)).isEqualTo(7);
  }

  @Test
  void aRuleCanBeTurnedOff() {
    Run run = new Run(RandomFlow.THRESHOLDS + "wash_trade.enabled = false");
    run.play(RandomFlow.rows(1, List.of("ACME"), 300));
    assertThat(run.alerts).isNotEmpty().noneMatch(alert -> alert.rule() == Rule.WASH_TRADE);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "spoofing.size_ratoi=2 | no key spoofing.size_ratoi. The nearest is spoofing.size-ratio",
        "group.a.symbols=A;group.a.spofing.enabled=true | The nearest is spoofing.enabled",
        "spoofing.withdrawn-share=90 | must be a number from 0 to 1, not '90'",
        "spoofing.size-ratio=2,5 | must be a number",
        "spoofing.enabled=no | must be true or false",
        "layering.orders=3;layering.orders=4 | layering.orders is given twice",
        "group.a.layering.orders=3 | group.a.symbols must list symbols",
        "group.a.symbols=X;group.b.symbols=X | X is in both of the groups a and b"
      })
  void mistakesAreRefused(String text, String cause) {
    assertThatThrownBy(() -> Thresholds.parse(text.replace(';', '\n'), "rules.properties"))
        .isInstanceOf(TapelakeException.class)
        .hasMessageStartingWith("Cannot read thresholds from rules.properties")
        .hasMessageContaining(cause);
  }

  @Test
  void theManualGivesEveryKeyWithItsDefault() throws IOException {
    String manual = Files.readString(Path.of("../docs/rules.md"));
    for (Parameter parameter : Parameter.values()) {
      String[] key = parameter.key().split("\\.", 2);
      String section = manual.substring(manual.indexOf("`" + key[0] + ".`"));
      if (!key[1].equals("enabled")) {
        assertThat(section.substring(0, section.indexOf("\n#")))
            .as(parameter.key())
            .contains("`" + key[1] + "` " + parameter.defaultValue().toPlainString());
      }
    }
  }
}
