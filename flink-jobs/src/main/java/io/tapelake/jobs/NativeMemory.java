package io.tapelake.jobs;

import java.lang.management.ManagementFactory;
import javax.management.JMException;
import javax.management.ObjectName;

/** The memory outside the heap that a batch job's buffers leave behind. */
final class NativeMemory {
  private static final String COMMANDS = "com.sun.management:type=DiagnosticCommand";

  private NativeMemory() {}

  /**
   * Only a full collection frees the buffers. Even then glibc keeps their pages, in a pool that the
   * next job's threads may not use, until it is told to give them up.
   *
   * @return whether this JVM has a way to tell it
   */
  static boolean release() {
    System.gc();
    try {
      ManagementFactory.getPlatformMBeanServer()
          .invoke(new ObjectName(COMMANDS), "systemTrimNativeHeap", new Object[0], new String[0]);
      return true;
    } catch (JMException e) {
      return false;
    }
  }
}
