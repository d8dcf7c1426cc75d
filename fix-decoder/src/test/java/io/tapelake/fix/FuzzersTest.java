package io.tapelake.fix;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.util.Random;
import org.junit.jupiter.api.Test;

class FuzzersTest {
  private static final String SEED =
      Wire.request("A", "553=desk|554=hunter2|95=3|96=a|b|")
          + Wire.request("D", Wire.ORDER + "453=1|448=T|452=11|")
          + Wire.report(Wire.FILL)
          + Wire.report("AE", Wire.MONDAY, "571=R|32=1|31=2|552=2|54=1|37=V|54=2|");

  @Test
  void aShortSeededRun() {
    Random random = new Random(1);
    for (int run = 0; run < 1000; run++) {
      StringBuilder input = new StringBuilder(SEED);
      for (int edits = random.nextInt(4); edits > 0; edits--) {
        int at = random.nextInt(input.length());
        int from = random.nextInt(SEED.length() - 20);
        switch (random.nextInt(3)) {
          case 0 -> input.setCharAt(at, (char) random.nextInt(256));
          case 1 -> input.delete(at, at + random.nextInt(20));
          default -> input.insert(at, SEED, from, from + random.nextInt(20));
        }
      }

      byte[] data = input.toString().getBytes(ISO_8859_1);
      assertThatCode(
              () -> {
                FixLogFuzzer.fuzzerTestOneInput(data);
                FixStreamFuzzer.fuzzerTestOneInput(data);
              })
          .as("%s", input)
          .doesNotThrowAnyException();
    }
  }
}
