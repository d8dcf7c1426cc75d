package io.tapelake.fix;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDate;
import java.time.YearMonth;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** What is read a word at a time, beside the obvious way to read it. */
class WordsTest {
  @Test
  void everyByteIsJudgedAlikeInEveryPlace() {
    for (int character = 0; character < 256; character++) {
      boolean plain = character >= ' ' && character < 128 && "=|;^".indexOf(character) < 0;
      for (int place = 0; place < 19; place++) {
        byte[] in = bytes("0123456789012345678");
        in[place] = (byte) character;

        assertThat(Words.plainEnd(in, 0, in.length)).isEqualTo(plain ? in.length : place);
        assertThat(Words.plainEnd(in, 0, place)).isEqualTo(place);
        assertThat(Words.digits(Words.at(in, 0)))
            .isEqualTo(Syntax.isDigit(character) ? 8 : Math.min(place, 8));
      }
    }
  }

  @Test
  void sumsStopAtTheirLength() {
    byte[] in = new byte[3000];
    new Random(1).nextBytes(in);
    int sum = 0;
    for (int length = 0; length < in.length; sum += in[length++]) {
      assertThat(Words.sum(in, length)).isEqualTo(sum & 0xFF);
      assertThat(Words.sum(Arrays.copyOf(in, length), length)).isEqualTo(sum & 0xFF);
    }
  }

  @Test
  void everyMonthHasItsOwnLength() {
    for (YearMonth month = YearMonth.of(1969, 12);
        month.getYear() <= 2262;
        month = month.plusMonths(1)) {
      boolean held = month.getYear() >= 1970 && month.getYear() < 2262;
      LocalDate last = month.atEndOfMonth();
      int digits = 10_000 * month.getYear() + 100 * month.getMonthValue() + last.getDayOfMonth();

      assertThat(date(digits)).isEqualTo(held ? last.toEpochDay() : Values.INVALID);
      assertThat(date(digits + 1)).isEqualTo(Values.INVALID);
    }
  }

  @Test
  void fractionsHaveAnyLength() {
    for (int length = 1; length <= 12; length++) {
      String fraction = "987654321987".substring(0, length);
      byte[] time = bytes("19700101-00:00:00." + fraction + "x");

      assertThat(Values.time(time, 0, time.length - 1))
          .isEqualTo(Long.parseLong((fraction + "00000000").substring(0, 9)));
      assertThat(Values.time(time, 0, time.length)).isEqualTo(Values.INVALID);
    }
  }

  @Test
  void sharedTextsAreNeverMistakenForEachOther() {
    // Far more than are kept, and alike in their first word, their second or both.
    for (int number = 0; number < 20_000; number++) {
      for (String form : new String[] {"#", "#-ACCOUNT", "ACCOUNT-#", "ACCOUNT-ACCOUNT#"}) {
        String text = form.replace("#", Integer.toString(number));
        assertThat(ShortTexts.shared(bytes("=" + text), 1, 1 + text.length())).isEqualTo(text);
      }
    }
  }

  private static long date(int digits) {
    return Values.date(bytes(Integer.toString(digits)), 0, Values.DATE_LENGTH);
  }

  private static byte[] bytes(String text) {
    return text.getBytes(ISO_8859_1);
  }
}
