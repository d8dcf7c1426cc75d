package io.tapelake.queries.asof;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.ZoneId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimesTest {
  private static final ZoneId NEW_YORK = ZoneId.of("America/New_York");

  @ParameterizedTest
  @CsvSource({
    "2020-01-30T14:30:00.000000001Z, 1580394600000000001",
    "2020-01-30T09:30:00.5-05:00, 1580394600500000000",
    "2020-01-30 14:30:00.123 UTC, 1580394600123000000",
    "2020-01-30T20:00+0530, 1580394600000000000",
    "2020-01-30T09:30, 1580394600000000000",
    "2026-11-01T01:30-04, 1793511000000000000"
  })
  void readsEveryNanosecond(String text, long nanos) {
    assertThat(Times.nanos(text, NEW_YORK)).isEqualTo(nanos);
  }

  @ParameterizedTest
  @CsvSource({
    "2026-03-08T02:30, skip it",
    "2026-11-01T01:30, show it twice. Add -04:00 or -05:00",
    "2020-01-30T14:30:00.0000000001Z, up to 9 decimals",
    "2020-01-30, write it like",
    "2020-02-30T00:00Z, no such date",
    "2020-01-30T00:00+19:00, no such date",
    "1969-12-31T23:59Z, from 1970",
    "2263-01-01T00:00Z, from 1970"
  })
  void refusesWhatIsNotOneInstant(String text, String cause) {
    assertThatThrownBy(() -> Times.nanos(text, NEW_YORK)).hasMessageContaining(cause);
  }

  @Test
  void needsAnOffsetOrAZone() {
    assertThatThrownBy(() -> Times.nanos("2020-01-30T09:30", null))
        .hasMessageContaining("time.zone");
  }
}
