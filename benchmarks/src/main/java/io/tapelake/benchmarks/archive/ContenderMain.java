package io.tapelake.benchmarks.archive;

import io.tapelake.benchmarks.ChildFlink;
import java.io.EOFException;
import java.io.ObjectInputStream;

/**
 * One contender's JVM. On standard input, a {@link Setup} starts a job and {@link #STOP} ends it.
 * The process ends with its input, so it cannot outlive the benchmark.
 */
final class ContenderMain {
  static final String STOP = "stop";
  static final String RUNNING = "running";

  /** The reply to {@link #STOP}, which the figure of {@link HeapPeak} follows. */
  static final String STOPPED = "stopped ";

  private ContenderMain() {}

  public static void main(String[] arguments) {
    try {
      serve(Contender.valueOf(arguments[0]), new ObjectInputStream(System.in));
    } catch (EOFException e) {
      System.exit(0);
    } catch (Exception | LinkageError e) {
      ChildFlink.fail(e);
    }
  }

  private static void serve(Contender contender, ObjectInputStream requests) throws Exception {
    HeapPeak heap = HeapPeak.watch();
    Setup setup = (Setup) requests.readObject();
    Engine engine =
        contender == Contender.CONNECT
            ? new ConnectEngine(setup)
            : new FlinkEngine(contender, setup.parallelism());
    while (true) {
      engine.start(setup);
      System.out.println(RUNNING);
      requests.readObject();
      engine.stop();
      System.out.println(STOPPED + heap.take());
      setup = (Setup) requests.readObject();
    }
  }
}
