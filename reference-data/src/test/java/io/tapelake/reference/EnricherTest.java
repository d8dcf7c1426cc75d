package io.tapelake.reference;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EnricherTest {
  private static final String INSTRUMENTS =
      """
      symbol,aliases,isin,security_ids,currency,price_scale,calendar,valid_from,valid_to
      META,FB,US30303M1027,,USD,,,,2022-06-08
      META,,US30303M1027,,USD,,,2022-06-09,
      METV,META,,,USD,,,,2022-01-30
      BA,,,,USD,,,,
      BA.L,BA@XLON,,,GBp,,,,
      VOD.L,VOD,GB00BH4HKS39,,GBp,,,,
      VOD.DE,VODI|GB00BH4HKS39@XETR,GB00BH4HKS39,,EUR,,,,
      ESH4,,,EXCHANGE:17@XCME,USD,0.01,XCME,,
      """;
  private static final String ACCOUNTS =
      """
      account,trader,desk,valid_from,valid_to
      A,ann,cash,,2024-01-31
      A,bob,,2024-02-01,
      """;

  private final AtomicReference<ReferenceData> data =
      new AtomicReference<>(
          with(
              with(ReferenceData.BUILT_IN, ReferenceKind.INSTRUMENTS, INSTRUMENTS),
              ReferenceKind.ACCOUNTS,
              ACCOUNTS));
  private final Enricher enricher = new Enricher(data::get);

  @ParameterizedTest
  @CsvSource({
    "2022-06-08, XNAS, FB,   ,             ,            META,",
    "2022-06-09, XNAS, FB,   ,             ,            FB,     UNKNOWN_SYMBOL",
    "2022-01-28, ARCX, META, ,             ,            METV,",
    "2022-06-09, XNAS, META, ,             ,            META,",
    "2024-01-02, XLON, BA,   ,             ,            BA.L,",
    "2024-01-02, XNYS, BA,   ,             ,            BA,",
    "2024-01-02,     , FB2A, US30303M1027, ,            META,",
    "2024-01-02,     ,     , US30303M1027, ,            META,",
    "2024-01-02,     , META, US0378331005, ,            META,   ISIN_MISMATCH",
    "2024-01-02, XETR, VODI, GB00BH4HKS39, ,            VOD.DE,",
    "2024-01-02, XETR, GB00BH4HKS39, GB00BH4HKS39, ,    VOD.DE,",
    "2024-01-02, XPAR, VF,   GB00BH4HKS39, ,            VF,     UNKNOWN_SYMBOL",
    "2024-01-02, XCME, ES,   ,             EXCHANGE:17, ESH4,",
    "2024-01-02, XEUR, FDAX, ,             EXCHANGE:17, FDAX,   UNKNOWN_SYMBOL",
    "2024-01-02, XNAS,     , ,             ,            ,"
  })
  void namesTheInstrument(
      LocalDate day,
      String venue,
      String sent,
      String isin,
      String id,
      String symbol,
      String flag) {
    Event event =
        order(day)
            .set(Column.VENUE, venue)
            .set(Column.SYMBOL, sent)
            .set(Column.ISIN, isin)
            .set(Column.SECURITY_ID, id);
    enricher.accept(event);

    assertThat(event.string(Column.SYMBOL)).isEqualTo(symbol);
    assertThat(event.strings(Column.FLAGS)).isEqualTo(flag == null ? List.of() : List.of(flag));
    assertThat(Enricher.asDecoded(event).string(Column.SYMBOL)).isEqualTo(sent);
  }

  @Test
  void marketDataGetsTheSameSymbolAsOrders() {
    Event event = new Event(EventTable.MARKET_DATA).set(Column.SYMBOL, "FB");
    enricher.accept(event.set(Column.TRADING_DATE, LocalDate.of(2020, 1, 30).toEpochDay()));

    assertThat(event.string(Column.SYMBOL)).isEqualTo("META");
  }

  @Test
  void aSymbolMeansWhatItDoesAtThatVenueOnThatDayByTheLatestLoad() {
    assertThat(symbolOf("BA", "XLON", "2022-01-28")).isEqualTo("BA.L");
    assertThat(symbolOf("BA", "XNYS", "2022-01-28")).isEqualTo("BA");
    assertThat(symbolOf("FB", "XNAS", "2022-06-08")).isEqualTo("META");
    assertThat(symbolOf("FB", "XNAS", "2022-06-09")).isEqualTo("FB");
    data.set(with(data.get(), ReferenceKind.INSTRUMENTS, "symbol,alias\nFUND,FB"));
    assertThat(symbolOf("FB", "XNAS", "2022-06-09")).isEqualTo("FUND");
  }

  @Test
  void flagsNoSymbolUntilInstrumentsAreLoaded() {
    Event event = order(LocalDate.of(2024, 1, 2)).set(Column.SYMBOL, "ZZZ");
    Enricher.builtIn().accept(event);

    assertThat(event.strings(Column.FLAGS)).isEmpty();
  }

  @Test
  void fillsInOnlyTheTraderAndDeskThatTheMessageLacks() {
    Event january = order(LocalDate.of(2024, 1, 31)).set(Column.ACCOUNT, "A");
    Event february = order(LocalDate.of(2024, 2, 1)).set(Column.ACCOUNT, "A");
    enricher.accept(january.set(Column.TRADER, "eve"));
    enricher.accept(february);

    assertThat(january.string(Column.TRADER)).isEqualTo("eve");
    assertThat(january.string(Column.DESK)).isEqualTo("cash");
    assertThat(january.strings(Column.EXTRA)).containsExactly("decoded.desk", "");
    assertThat(february.string(Column.TRADER)).isEqualTo("bob");
    assertThat(february.string(Column.DESK)).isNull();
    assertThat(Enricher.asDecoded(january).string(Column.DESK)).isNull();
    assertThat(january.string(Column.TRADER)).isEqualTo("eve");
  }

  @Test
  void leavesPricesAndCurrenciesAsSent() {
    Event future = order(LocalDate.of(2024, 1, 2)).set(Column.SYMBOL, "ESH4");
    Event share = order(LocalDate.of(2024, 1, 2)).set(Column.SYMBOL, "VOD.L");
    future.set(Column.LIMIT_PRICE, 478_025);
    share.set(Column.LIMIT_PRICE, 69).set(Column.CURRENCY, "GBp");
    String before = future + " " + share;
    enricher.accept(future);
    enricher.accept(share);

    assertThat(future + " " + share).isEqualTo(before);
  }

  @Test
  void datesByTheVenueElseTheInstrumentElseUtc() {
    assertThat(dayOf("XNAS", "ESH4")).isEqualTo("2024-01-02");
    assertThat(dayOf("XTKS", null)).isEqualTo("2024-01-03");
    assertThat(dayOf(null, "ESH4")).isEqualTo("2024-01-03");
    assertThat(dayOf(null, "BA")).isEqualTo("2024-01-02");
  }

  @Test
  void aNewCalendarAppliesToTheVeryNextEvent() {
    assertThat(dayOf("XCME", null)).isEqualTo("2024-01-03");
    data.set(with(data.get(), ReferenceKind.CALENDARS, "mic,holiday\nXCME,2024-01-03"));
    assertThat(dayOf("XCME", null)).isEqualTo("2024-01-04");
  }

  private String symbolOf(String symbol, String venue, String day) {
    Event event = order(LocalDate.parse(day)).set(Column.SYMBOL, symbol).set(Column.VENUE, venue);
    enricher.accept(event);
    return event.string(Column.SYMBOL);
  }

  private LocalDate dayOf(String venue, String symbol) {
    Event event = new Event(EventTable.ORDERS).set(Column.VENUE, venue).set(Column.SYMBOL, symbol);
    event.set(Column.TS_NS, Instant.parse("2024-01-02T23:30:00Z").toEpochMilli() * 1_000_000);
    enricher.accept(event);
    return LocalDate.ofEpochDay(event.number(Column.TRADING_DATE));
  }

  private static Event order(LocalDate day) {
    return new Event(EventTable.ORDERS).set(Column.TRADING_DATE, day.toEpochDay());
  }

  private static ReferenceData with(ReferenceData data, ReferenceKind kind, String csv) {
    return data.with(kind, Csv.read(kind, csv).entries());
  }
}
