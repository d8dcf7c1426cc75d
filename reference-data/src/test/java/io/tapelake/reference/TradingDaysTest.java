package io.tapelake.reference;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.LocalDate;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TradingDaysTest {
  private static final String CALENDARS =
      """
      calendar,zone,roll_time,weekend,holidays,half_days,half_day_close,valid_from,valid_to
      XCME,,,,2024-03-29|2024-12-25,2024-12-24,12:15,2024-01-01,2024-12-31
      XNAS,,,,2024-07-04,,,,
      XSAU,Asia/Riyadh,,Fri|Sat,,,,,
      SPOT,America/New_York,17:00,none,,,,,
      """;

  @ParameterizedTest
  @CsvSource({
    "XNAS, 2020-01-31T00:59:59Z, 2020-01-30",
    "XNAS, 2020-07-01T04:00:00Z, 2020-07-01",
    "XTKS, 2020-01-29T23:30:00Z, 2020-01-30",
    "XCME, 2020-01-30T21:59:00Z, 2020-01-30",
    "XCME, 2020-01-30T23:00:00Z, 2020-01-31",
    "XCME, 2020-02-02T22:05:00Z, 2020-02-03",
    "NONE, 2020-01-31T00:59:59Z, 2020-01-31"
  })
  void followsTheVenuesClock(String venue, Instant time, LocalDate day) {
    assertThat(new TradingDays(Map.of()).of(venue, time.getEpochSecond())).isEqualTo(day);
  }

  @ParameterizedTest
  @CsvSource({
    "XCME, 2024-03-28T21:29:59Z, 2024-03-28",
    "XCME, 2024-03-28T21:30:00Z, 2024-04-01",
    "XCME, 2024-12-24T19:00:00Z, 2024-12-24",
    "XCME, 2024-12-24T23:00:00Z, 2024-12-26",
    "XCME, 2025-01-03T23:00:00Z, 2025-01-06",
    "XNAS, 2024-07-04T15:00:00Z, 2024-07-05",
    "XSAU, 2024-07-04T21:00:00Z, 2024-07-07",
    "SPOT, 2024-03-09T21:30:00Z, 2024-03-09",
    "SPOT, 2024-03-10T21:30:00Z, 2024-03-11"
  })
  void followsALoadedCalendarWhileItIsValid(String venue, Instant time, LocalDate day) {
    TradingDays days = new TradingDays(Csv.read(ReferenceKind.CALENDARS, CALENDARS).entries());

    assertThat(days.of(venue, time.getEpochSecond())).isEqualTo(day);
  }
}
