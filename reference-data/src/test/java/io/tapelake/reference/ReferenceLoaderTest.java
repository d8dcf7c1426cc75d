package io.tapelake.reference;

import static io.tapelake.reference.ReferenceKind.ACCOUNTS;
import static io.tapelake.reference.ReferenceKind.CALENDARS;
import static io.tapelake.reference.ReferenceKind.INSTRUMENTS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapelake.catalog.CatalogServer;
import io.tapelake.catalog.CatalogSettings;
import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import io.tapelake.reference.ReferenceLoader.Outcome;
import io.tapelake.tables.Lake;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class ReferenceLoaderTest {
  private static final Instant NOW = Instant.parse("2026-03-02T12:00:00Z");
  private static final Map<String, String> CLIENTS = Map.of("id", "secret");

  @TempDir Path folder;
  private CatalogServer server;
  private CatalogSettings settings;
  private Lake lake;
  private ReferenceLoader loader;

  @BeforeEach
  void start() throws IOException {
    server = CatalogServer.start(folder, 0, CLIENTS);
    settings = server.settings("id");
    lake = Lake.open(settings);
    loader = new ReferenceLoader(settings, Clock.fixed(NOW, ZoneOffset.UTC));
  }

  @AfterEach
  void stop() throws IOException {
    loader.close();
    lake.close();
    server.close();
  }

  @Test
  void everyValueComesBackSoThatLoadingAgainAddsNothing() {
    Map<ReferenceKind, String> files =
        Map.of(
            ACCOUNTS,
            "account,owner,trader,desk,type,to\nA,Zoë,t,d,staff,2024-01-31",
            INSTRUMENTS,
            "symbol,alias,isin,ric,ccy,tick,multiplier,price_scale,calendar\n"
                + "A,C|B,US0378331005,A.O,GBp,0.25,50,0.01,XCME\nD,,,,,,,,",
            CALENDARS,
            "mic,open,close,early close,holidays,half days\n"
                + "XCME,17:00,16:00,12:15,2024-12-25|2024-01-01,2024-12-24");
    files.forEach(
        (kind, csv) -> {
          int keys = Csv.read(kind, csv).entries().size();
          assertThat(load(kind, csv)).isEqualTo(new Outcome(keys, 0, 0, NOW));
          assertThat(load(kind, csv.replace(',', ';'))).isEqualTo(new Outcome(0, 0, keys, null));
          assertThat(known(kind)).isEqualTo(Csv.describe(Csv.read(kind, csv).entries()));
          assertThat(ReferenceTables.find(lake, kind).snapshots()).hasSize(1);
        });
    assertThat(lake.catalog().listViews(Lake.identifier("orders").namespace()))
        .extracting(view -> view.name())
        .containsExactlyInAnyOrder("accounts", "instruments", "calendars", "orders_with_reference");
  }

  @Test
  void aLateLoadChangesItsOwnDaysAndErasesNoRow() {
    load(ACCOUNTS, "account,owner\nA,ann\nB,bob");
    Outcome late = load(ACCOUNTS, "account,owner,from,to\nA,eve,2024-03-01,2024-03-31");

    assertThat(late).isEqualTo(new Outcome(0, 1, 0, NOW.plusNanos(1000)));
    assertThat(known(ACCOUNTS))
        .containsExactly(
            "A ..2024-02-29 {OWNER=ann}",
            "A 2024-03-01..2024-03-31 {OWNER=eve}",
            "A 2024-04-01.. {OWNER=ann}",
            "B .. {OWNER=bob}");
    Table table = ReferenceTables.find(lake, ACCOUNTS);
    assertThat(table.snapshots()).extracting(Snapshot::operation).containsOnly("append");
    assertThat(table.currentSnapshot().summary()).containsEntry("total-records", "5");
  }

  @Test
  void refusesAllOfAFileThatGivesAnAliasTwoMeanings() {
    load(INSTRUMENTS, "symbol,alias,to\nMETA,FB,2022-06-08");

    assertThatThrownBy(() -> load(INSTRUMENTS, "symbol,alias,from\nA,,\nFUND,FB,2022-06-08"))
        .hasMessageStartingWith(
            "Cannot load in.csv: line 3: 'FUND' has 'FB' among its aliases, and so has 'META' from"
                + " 2022-06-08.");
    assertThat(known(INSTRUMENTS)).hasSize(1);
    assertThat(load(INSTRUMENTS, "symbol,alias,from\nFUND,FB,2022-06-09").added()).isEqualTo(1);
  }

  @Test
  void aLoadThatIsOvertakenStartsAgain() {
    // A load reads the clock between reading the table and committing.
    Clock overtaking =
        new Clock() {
          private boolean overtaken;

          @Override
          public Instant instant() {
            if (!overtaken) {
              overtaken = true;
              load(ACCOUNTS, "account,owner\nA,ann");
            }

            return NOW;
          }

          @Override
          public ZoneId getZone() {
            return ZoneOffset.UTC;
          }

          @Override
          public Clock withZone(ZoneId zone) {
            return this;
          }
        };
    try (ReferenceLoader slow = new ReferenceLoader(settings, overtaking)) {
      slow.load(Csv.read(ACCOUNTS, "account,owner,from\nA,eve,2024-03-01"));
    }

    assertThat(known(ACCOUNTS))
        .containsExactly("A ..2024-02-29 {OWNER=ann}", "A 2024-03-01.. {OWNER=eve}");
  }

  @Test
  @Timeout(60)
  void aRunningFeedOutlastsTheCatalogAndPicksUpLaterLoads() throws Exception {
    assertThat(deskOfA(Enricher.following(lake))).isNull();
    load(ACCOUNTS, "account,desk\nA,cash");
    assertThat(deskOfA(Enricher.following(lake))).isEqualTo("cash");
    ReferenceWatch watch = new ReferenceWatch(lake, Duration.ofMillis(100));
    try (Lake unread = Lake.open(settings)) {
      watch.catchUp();
      Enricher running = new Enricher(watch);

      server.close();
      assertThat(deskOfA(running)).isEqualTo("cash");
      assertThat(deskOfA(Enricher.following(lake))).isEqualTo("cash");
      assertThatThrownBy(() -> Enricher.following(unread))
          .hasMessageStartingWith("Cannot read the reference data: ");

      server =
          CatalogServer.start(
              folder, URI.create(settings.properties().get("uri")).getPort(), CLIENTS);
      load(ACCOUNTS, "account,desk\nA,rates");
      while (deskOfA(running).equals("cash")) {
        Thread.sleep(20);
      }

      assertThat(deskOfA(running)).isEqualTo("rates");
    } finally {
      watch.stop();
    }
  }

  private static String deskOfA(Enricher enricher) {
    Event event = new Event(EventTable.ORDERS).set(Column.ACCOUNT, "A");
    enricher.accept(event);
    return event.string(Column.DESK);
  }

  private Outcome load(ReferenceKind kind, String csv) {
    return loader.load(Csv.read(kind, csv));
  }

  private List<String> known(ReferenceKind kind) {
    return Csv.describe(
        new TreeMap<>(ReferenceTables.read(ReferenceTables.find(lake, kind), kind).timelines()));
  }
}
