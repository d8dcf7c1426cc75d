package io.tapelake.benchmarks.archive;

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

/** The most heap that a collection has left in use in this process, in bytes. */
final class HeapPeak {
  private long peak;

  private HeapPeak() {}

  static HeapPeak watch() {
    HeapPeak heap = new HeapPeak();
    for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
      ((NotificationEmitter) collector)
          .addNotificationListener((notification, unused) -> heap.note(notification), null, null);
    }

    return heap;
  }

  /** The peak since the last call. */
  synchronized long take() {
    long taken = peak;
    this.peak = 0;
    return taken;
  }

  private synchronized void note(Notification notification) {
    GcInfo collection =
        GarbageCollectionNotificationInfo.from((CompositeData) notification.getUserData())
            .getGcInfo();
    this.peak = Math.max(peak, heap(collection.getMemoryUsageAfterGc()));
  }

  private static long heap(Map<String, MemoryUsage> usageByPool) {
    return ManagementFactory.getMemoryPoolMXBeans().stream()
        .filter(pool -> pool.getType() == MemoryType.HEAP)
        .map(MemoryPoolMXBean::getName)
        .mapToLong(pool -> Objects.requireNonNull(usageByPool.get(pool)).getUsed())
        .sum();
  }
}
