package io.tapelake.benchmarks.surveil;

import io.tapelake.benchmarks.Landing;
import io.tapelake.catalog.CatalogSettings;
import io.tapelake.events.EventTable;
import io.tapelake.reference.CsvOptions;
import io.tapelake.reference.ReferenceFile;
import io.tapelake.reference.ReferenceKind;
import io.tapelake.reference.ReferenceLoader;
import io.tapelake.simulator.DayFiles;
import io.tapelake.simulator.Simulation;
import io.tapelake.simulator.Size;
import io.tapelake.tables.Lake;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;

/** A simulated day in a lake: two venues' feeds, the firm's drop copy and its reference data. */
record StoredDay(LocalDate date, long marketEvents, long orderEvents) {
  private static final long SEED = 1;
  private static final LocalDate DATE = LocalDate.of(2026, 3, 2);
  private static final int COMMITS_A_FEED = 4;

  static StoredDay store(CatalogSettings catalog, Size size, Path folder) throws IOException {
    Simulation simulation = new Simulation(SEED, DATE, size);
    simulation.writeReference(folder);
    simulation.writeNextDay(folder);
    try (Lake lake = Lake.open(catalog);
        ReferenceLoader loader = new ReferenceLoader(catalog)) {
      lake.createTables();
      ReferenceLoader.createTables(lake);
      loader.load(read(ReferenceKind.ACCOUNTS, folder.resolve(Simulation.ACCOUNTS_FILE)));
      loader.load(read(ReferenceKind.INSTRUMENTS, folder.resolve(Simulation.INSTRUMENTS_FILE)));
      DayFiles files = DayFiles.in(folder, DATE);
      Landing.land(lake, EventTable.MARKET_DATA, files.itch(), COMMITS_A_FEED);
      Landing.land(lake, EventTable.MARKET_DATA, files.secondItch(), COMMITS_A_FEED);
      Landing.land(lake, EventTable.ORDERS, files.fix(), COMMITS_A_FEED);
      return new StoredDay(DATE, rows(lake, EventTable.MARKET_DATA), rows(lake, EventTable.ORDERS));
    }
  }

  long events() {
    return marketEvents + orderEvents;
  }

  private static ReferenceFile read(ReferenceKind kind, Path file) {
    return ReferenceFile.read(kind, file, CsvOptions.DETECT);
  }

  private static long rows(Lake lake, EventTable table) {
    return Long.parseLong(lake.table(table).currentSnapshot().summary().get("total-records"));
  }
}
