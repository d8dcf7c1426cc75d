package io.tapelake.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.StringWriter;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PrintersTest {
  @Test
  void csvLeavesANegativeNumberAloneEvenAsText() {
    assertThat(
            print(
                Format.CSV, List.of("a", "b", "c", "d"), row("-1.5", "-1+1", "O'NEIL", "\uFF1DA1")))
        .endsWith("\n-1.5,'-1+1,O'NEIL,'\uFF1DA1\n");
  }

  @Test
  void aTableAlignsDecimalPoints() {
    assertThat(
            print(
                Format.TABLE,
                List.of("symbol", "price"),
                row("AAPL", new BigDecimal("320.14000000")),
                row(null, new BigDecimal("1000.00000000"))))
        .isEqualTo(
            """
            symbol    price
            ------  -------
            AAPL     320.14
                    1000.00
            """);
  }

  @Test
  void aTableShowsControlCharactersInsteadOfObeyingThem() {
    assertThat(print(Format.TABLE, List.of("text"), row("\033[2J\n\u202E")))
        .endsWith("\\x1b[2J\\n\\u202e\n");
  }

  @Test
  void aLongTableLosesNoRow() {
    List<?>[] rows = new List<?>[2500];
    Arrays.setAll(rows, i -> row("row " + i));

    assertThat(print(Format.TABLE, List.of("n"), rows).lines().filter(s -> s.startsWith("row ")))
        .hasSize(2500)
        .doesNotHaveDuplicates();
  }

  @Test
  void csvTellsNullFromEmptyAndQuotesSeparators() {
    assertThat(print(Format.CSV, List.of("a", "b", "c", "d"), row(null, "", "x,\"y\"\n", "p;q")))
        .isEqualTo("a,b,c,d\n,\"\",\"x,\"\"y\"\"\n\",\"p;q\"\n");
  }

  @Test
  void csvKeepsFormulasAsTextAndNumbersAsNumbers() {
    assertThat(print(Format.CSV, List.of("=a", "b", "c"), row("=1+1", " @x", new BigDecimal("-2"))))
        .isEqualTo("'=a,b,c\n'=1+1,' @x,-2\n");
  }

  @Test
  void jsonKeepsEveryDigitAndEveryColumn() {
    assertThat(
            print(
                Format.JSON,
                List.of("n", "n", "price", "nan", "ts", "raw", "extra"),
                row(
                    1580374800123456789L,
                    null,
                    new BigDecimal("0.00000001"),
                    Double.NaN,
                    OffsetDateTime.parse("2020-01-30T09:00:00Z"),
                    ByteBuffer.wrap(new byte[] {'8', '=', 1, '\\', -1}),
                    Map.of("58", List.of("\"")))))
        .isEqualTo(
            """
            {"n":1580374800123456789,"n_2":null,"price":0.00000001,"nan":"NaN",\
            "ts":"2020-01-30T09:00:00Z","raw":"8=\\\\x01\\\\x5c\\\\xff","extra":{"58":["\\""]}}
            """);
  }

  private static List<Object> row(Object... values) {
    return Arrays.asList(values);
  }

  private static String print(Format format, List<String> columns, List<?>... rows) {
    StringWriter out = new StringWriter();
    try (ResultPrinter printer = format.printer(out)) {
      printer.start(columns);
      for (List<?> row : rows) {
        printer.add(Arrays.asList(row.toArray()));
      }
    }

    return out.toString();
  }
}
