package io.tapelake.audit;

import io.tapelake.tables.Lake;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.events.Listeners;
import org.apache.iceberg.events.ScanEvent;

/** The snapshots that this process scans, on any thread, from one moment to another. */
public final class Scans {
  private static final int MOST_SNAPSHOTS = 1000;
  private static final Set<Scans> WATCHING = ConcurrentHashMap.newKeySet();

  static {
    // Iceberg has no way to take a listener back.
    Listeners.register(scan -> WATCHING.forEach(scans -> scans.add(scan)), ScanEvent.class);
  }

  private final Set<String> tables = new TreeSet<>();
  private final Set<String> snapshots = new TreeSet<>();

  private Scans() {}

  public static Scans watch() {
    Scans scans = new Scans();
    WATCHING.add(scans);
    return scans;
  }

  /** Stops watching, and gives the event with what was scanned. */
  public synchronized AuditEvent addTo(AuditEvent event) {
    WATCHING.remove(this);
    return event
        .with("tables", String.join("\n", tables))
        .with("snapshots", String.join("\n", snapshots));
  }

  private synchronized void add(ScanEvent scan) {
    if (Thread.currentThread().getName().equals(Collector.THREAD)) {
      return;
    }

    String table = scan.tableName().replaceFirst("^(lake\\.)?" + Lake.SCHEMA + "\\.", "");
    tables.add(table);
    if (snapshots.size() < MOST_SNAPSHOTS) {
      snapshots.add(table + "=" + scan.snapshotId());
    }
  }
}
