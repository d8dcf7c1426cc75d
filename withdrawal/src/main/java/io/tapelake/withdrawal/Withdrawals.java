package io.tapelake.withdrawal;

import io.tapelake.catalog.CatalogSettings;
import io.tapelake.tables.Lake;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A lake's withdrawals, as they were recorded at one moment. Immutable. */
public final class Withdrawals {
  private final List<Withdrawal> all;
  private final Map<String, Map<Long, Withdrawal>> byChannel = new HashMap<>();

  private Withdrawals(List<Withdrawal> all) {
    this.all = all;
    for (Withdrawal withdrawal : all) {
      for (Part part : withdrawal.parts()) {
        Map<Long, Withdrawal> byTime =
            byChannel.computeIfAbsent(part.channel(), unused -> new HashMap<>());
        part.publishNs().forEach(time -> byTime.put(time, withdrawal));
      }
    }
  }

  /** Creates the table {@code withdrawals} if it is missing. The event tables must be there. */
  public static void createTables(Lake lake) {
    WithdrawalsTable.findOrCreate(lake);
  }

  /** A lake without the table has none. */
  public static Withdrawals read(Lake lake) {
    WithdrawalsTable table = WithdrawalsTable.find(lake);
    return new Withdrawals(table == null ? List.of() : table.read());
  }

  /** The same through a connection of its own. */
  public static Withdrawals read(CatalogSettings catalog) {
    try (Lake lake = Lake.open(catalog)) {
      return read(lake);
    }
  }

  /** Oldest first. */
  public List<Withdrawal> all() {
    return all;
  }

  /**
   * The withdrawal that takes the rows with this {@code channel} and {@code publish_ns}, or null.
   * Their receipts stay. Until it {@linkplain Withdrawal#isFinished is finished}, so may the rows.
   */
  public @Nullable Withdrawal find(String channel, long publishNs) {
    return byChannel.getOrDefault(channel, Map.of()).get(publishNs);
  }
}
