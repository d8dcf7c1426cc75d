package io.tapelake.reference;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MarketHoursTest {
  private static final TradingDays DAYS =
      new TradingDays(
          Map.of(
              "XNYS",
              calendar(
                  Map.of(
                      Field.ZONE, "America/New_York",
                      Field.WEEKEND, TradingDays.WEEKEND,
                      Field.OPEN_TIME, LocalTime.of(4, 0),
                      Field.HOLIDAYS, List.of(LocalDate.of(2024, 7, 4)),
                      Field.HALF_DAYS, List.of(LocalDate.of(2024, 7, 3)),
                      Field.HALF_DAY_CLOSE, LocalTime.of(13, 0))),
              "COIN",
              calendar(Map.of(Field.ZONE, "UTC"))));

  @ParameterizedTest
  @CsvSource({
    "XNAS, 2024-07-02T13:29:59Z,",
    "XNAS, 2024-07-02T13:30:00Z, 2024-07-02T13:30:00Z",
    "XNAS, 2024-07-02T20:00:00Z,",
    "XNAS, 2024-01-02T20:00:00Z, 2024-01-02T14:30:00Z",
    "XNAS, 2024-07-06T15:00:00Z,",
    "XCME, 2024-07-07T23:00:00Z, 2024-07-07T22:00:00Z",
    "XCME, 2024-07-08T21:30:00Z,",
    "XCME, 2024-07-12T23:00:00Z,",
    "XTKS, 2024-07-02T03:00:00Z,",
    "XTKS, 2024-07-02T04:00:00Z, 2024-07-02T03:30:00Z",
    "XNZE, 2024-07-07T23:00:00Z, 2024-07-07T22:00:00Z",
    "XNYS, 2024-07-03T16:00:00Z, 2024-07-03T08:00:00Z",
    "XNYS, 2024-07-03T17:00:00Z,",
    "XNYS, 2024-07-04T15:00:00Z,",
    "COIN, 2024-07-06T23:59:59Z, 2024-07-06T00:00:00Z",
  })
  void findsTheSessionUnderWay(String calendar, Instant now, Instant open) {
    assertThat(MarketHours.openSince(DAYS, calendar, now)).isEqualTo(open);
  }

  @Test
  void everyBuiltInVenueHasHours() throws IOException {
    assertThat(venues("hours.properties")).isEqualTo(venues("venues.properties"));
  }

  private static Set<String> venues(String resource) throws IOException {
    Properties venues = new Properties();
    try (InputStream in = MarketHours.class.getResourceAsStream(resource)) {
      venues.load(in);
    }
    return venues.stringPropertyNames();
  }

  private static List<Entry> calendar(Map<Field, Object> values) {
    return List.of(new Entry("", Entry.EARLIEST, Entry.LATEST, values));
  }
}
