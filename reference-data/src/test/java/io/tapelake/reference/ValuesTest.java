package io.tapelake.reference;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapelake.reference.CsvOptions.DateOrder;
import io.tapelake.reference.CsvOptions.DecimalMark;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each case is a file's values, of which the first is read. */
class ValuesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      textBlock =
          """
          2024-02-01 ~ MDY ~ 2024-02-01
          2024/2/1 ~ ~ 2024-02-01
          20240201 ~ ~ 2024-02-01
          2024-02-01T00:00:00Z ~ ~ 2024-02-01
          2/13/2024 12:00:00 AM ~ ~ 2024-02-13
          01-Feb-24 ~ ~ 2024-02-01
          01FEB2024 ~ ~ 2024-02-01
          Thursday, February 1st, 2024 ~ ~ 2024-02-01
          02/02/2024 ~ ~ 2024-02-02
          01/02/2024 ~ DMY ~ 2024-02-01
          01/02/2024 ~ MDY ~ 2024-01-02
          01/02/03 ~ YMD ~ 2001-02-03
          01.02.2024 & 13.02.2024 ~ ~ 2024-02-01
          1/2/24 & 12/31/9999 ~ ~ 2024-01-02
          """)
  void readsDates(String values, DateOrder order, LocalDate date) {
    assertThat(first(Field.VALID_FROM, values, new CsvOptions(null, order, null))).isEqualTo(date);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      textBlock =
          """
          0,25 ~ ~ 0.25
          0.125 ~ ~ 0.125
          1.234,5 ~ ~ 1234.5
          1 000 ~ ~ 1000
          1,000,000 ~ ~ 1000000
          1,000 & 0.01 ~ ~ 1000
          1.234 & 0,01 ~ ~ 1234
          1.234 ~ POINT ~ 1.234
          1.234 ~ COMMA ~ 1234
          1E-05 ~ ~ 0.00001
          2,5E-01 ~ ~ 0.25
          1/256 ~ ~ 0.00390625
          """)
  void readsNumbers(String values, DecimalMark mark, BigDecimal number) {
    assertThat(first(Field.MULTIPLIER, values, new CsvOptions(null, null, mark)))
        .isEqualTo(number.setScale(8));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      textBlock =
          """
          VALID_TO ~ 01/02/2024 ~ could be 2024-01-02 or 2024-02-01. Give --date-order
          VALID_TO ~ 01/02/2024 & 2024-02-13 ~ could be
          VALID_TO ~ 13/02/24 ~ could be 2013-02-24 or 2024-02-13
          VALID_TO ~ 13/02/2024 & 02/13/2024 ~ in another order
          VALID_TO ~ 45293 ~ day number
          VALID_TO ~ 12/31/99 ~ is not a date
          VALID_TO ~ 2023-02-29 ~ is not a date
          VALID_TO ~ 2024-02-01 16:30 ~ is not a date
          TICK_SIZE ~ 1.234 ~ could be 1.234 or 1234. Give --decimal-mark
          TICK_SIZE ~ 0,5 & 0.5 ~ another decimal mark
          TICK_SIZE ~ 1.2E+11 ~ rounded by a spreadsheet
          TICK_SIZE ~ 7.81E-03 ~ rounded by a spreadsheet
          TICK_SIZE ~ 1/3 ~ at most 10 digits
          TICK_SIZE ~ 0.000000001 ~ at most 10 digits
          TICK_SIZE ~ 10000000000 ~ at most 10 digits
          TICK_SIZE ~ 0 ~ above zero
          TICK_SIZE ~ Jan-32 ~ is not a number
          OPEN_TIME ~ 13:00 PM ~ is not a time
          """)
  void neverGuesses(Field field, String values, String complaint) {
    assertThatThrownBy(() -> first(field, values, CsvOptions.DETECT))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining(complaint);
  }

  private static Object first(Field field, String texts, CsvOptions options) {
    List<Cell> cells =
        Stream.of(texts.split("&", -1)).map(text -> Cell.of(2, field, text)).toList();
    Values values = new Values(options);
    cells.forEach(values::note);
    return values.read(cells.get(0));
  }
}
