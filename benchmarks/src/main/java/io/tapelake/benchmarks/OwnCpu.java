package io.tapelake.benchmarks;

import java.time.Duration;

/** The user and system time of this process, with garbage collection and compilation. */
public final class OwnCpu {
  private OwnCpu() {}

  public static Duration used() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
  }

  public static Duration since(Duration earlier) {
    return used().minus(earlier);
  }
}
