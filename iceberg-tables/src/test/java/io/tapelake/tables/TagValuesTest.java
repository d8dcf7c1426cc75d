package io.tapelake.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapelake.events.TapelakeException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TagValuesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          int          | -2147483648                     | -2147483648          | true
          int          | 007                             | 7                    | false
          int          | 5.0                             | 5                    | false
          int          | -0                              | 0                    | false
          long         | 9223372036854775807             | 9223372036854775807  | true
          decimal      | 100                             | 10000000000          | true
          decimal      | 0                               | 0                    | true
          decimal      | -0.00000001                     | -1                   | true
          decimal      | 1.50                            | 150000000            | false
          decimal(4,2) | 99.99                           | 9999                 | true
          decimal(2,2) | .5                              | 50                   | false
          boolean      | Y                               | 1                    | true
          boolean      | false                           | 0                    | false
          date         | 19691231                        | -1                   | true
          date         | 1970-01-03                      | 2                    | false
          timestamp    | 19700101-00:00:01.500           | 1500000              | true
          timestamp    | 19691231-23:59:59.999999        | -1                   | true
          timestamp    | 19700101-00:00:01               | 1000000              | false
          timestamp    | 19700101-00:00:00.000001000     | 1                    | false
          timestamp    | 1970-01-01T01:00:01+01:00       | 1000000              | false
          """)
  void convertsExactly(String type, String text, long number, boolean isUsual) {
    assertThat(TagValues.convert(MappedType.parse(type).iceberg(), text))
        .isEqualTo(new TagValues.Value(number, isUsual));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          int          | 2147483648
          int          | 1.5
          int          | ''
          int          | ' 1'
          int          | ١٢
          long         | 9223372036854775808
          long         | 1e999999999
          decimal      | 0.000000001
          decimal      | 10000000000
          decimal(4,2) | 100
          boolean      | 1
          date         | 20230229
          date         | 2023-0101
          timestamp    | 20240101-00:00:00.000000001
          timestamp    | 20161231-23:59:60
          timestamp    | 2024-01-01T00:00:00
          """)
  void neverRoundsOrGuesses(String type, String text) {
    assertThat(TagValues.convert(MappedType.parse(type).iceberg(), text)).isNull();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          orders   | Strategy | 7001  | string        | use up to 64 of a to z
          orders   | a.b      | 7001  | string        | use up to 64 of a to z
          orders   | a";--    | 7001  | string        | use up to 64 of a to z
          orders   | _file    | 7001  | string        | starting with a letter
          orders   | group    | 7001  | string        | reserved word
          orders   | symbol   | 7001  | string        | built in
          orders   | a        | 07001 | string        | leading zeros
          orders   | a        | 70 01 | string        | no spaces
          orders   | a        | 7001  | double        | use string, int
          orders   | a        | 7001  | decimal(19,2) | 1 to 18 digits
          orders   | a        | 7001  | decimal(2,3)  | 1 to 18 digits
          receipts | a        | 7001  | string        | no column extra
          order    | a        | 7001  | string        | there are market_data, orders
          """)
  void usersTextIsChecked(String table, String name, String tag, String type, String cause) {
    assertThatThrownBy(() -> MappedColumn.parse(table, name, tag, type))
        .isInstanceOf(TapelakeException.class)
        .hasMessageContaining(cause);
  }
}
