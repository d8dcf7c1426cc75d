package io.tapelake.benchmarks;

import com.sun.management.GarbageCollectionNotificationInfo;
import com.sun.management.GcInfo;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.util.Map;
import java.util.Objects;
import javax.management.Notification;
import javax.management.NotificationEmitter;
import javax.management.openmbean.CompositeData;

/** The most heap that this process has had in use, in bytes. */
final class HeapPeak {
  private long before;
  private long after;

  private HeapPeak() {}

  static HeapPeak watch() {
    HeapPeak peak = new HeapPeak();
    for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
      ((NotificationEmitter) collector)
          .addNotificationListener((notification, unused) -> peak.note(notification), null, null);
    }

    return peak;
  }

  /** With garbage, so this mostly shows how much room the collector chose to take. */
  synchronized long beforeCollection() {
    return Math.max(before, ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed());
  }

  synchronized long afterCollection() {
    return after;
  }

  private synchronized void note(Notification notification) {
    GcInfo collection =
        GarbageCollectionNotificationInfo.from((CompositeData) notification.getUserData())
            .getGcInfo();
    this.before = Math.max(before, heap(collection.getMemoryUsageBeforeGc()));
    this.after = Math.max(after, heap(collection.getMemoryUsageAfterGc()));
  }

  private static long heap(Map<String, MemoryUsage> usageByPool) {
    return ManagementFactory.getMemoryPoolMXBeans().stream()
        .filter(pool -> pool.getType() == MemoryType.HEAP)
        .map(MemoryPoolMXBean::getName)
        .mapToLong(pool -> Objects.requireNonNull(usageByPool.get(pool)).getUsed())
        .sum();
  }
}
