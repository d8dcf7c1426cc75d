package io.tapelake.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapelake.tables.MappedColumn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ColumnLinesTest {
  @TempDir Path folder;

  @Test
  void aLineMapsATagAndCallsForNoRestart() throws IOException {
    String digest = read("").digest();
    Settings settings = read("column.orders.fee = 12   DECIMAL(9, 2) \r\n");

    assertThat(settings.columns())
        .containsExactly(MappedColumn.parse("orders", "fee", "12", "decimal(9,2)"));
    assertThat(settings.digest()).isEqualTo(digest);
  }

  @ParameterizedTest
  @CsvSource({
    "column.orders.a=7001, write it like",
    "column.orders=7001 int, write it like",
    "column.orders.a=7001 float, cannot use the type 'float'",
    "column.orders.A=7001 int, cannot name a column 'A'",
    "column.fills.a=7001 int, cannot find the table 'fills'",
    "column.orders.a=1 int;column.orders.b=1 int, column.orders.a has the same tag"
  })
  void aBadLineNamesItsFileAndKey(String lines, String cause) {
    assertThatThrownBy(() -> read(lines.replace(';', '\n')))
        .hasMessageContainingAll("Cannot use column.", "tapelake.properties", cause);
  }

  private Settings read(String text) throws IOException {
    Home home = Home.at(folder);
    Files.writeString(home.settingsFile(), text);
    return home.settings();
  }
}
