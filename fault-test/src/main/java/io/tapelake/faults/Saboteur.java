package io.tapelake.faults;

import io.tapelake.faults.StoreSwitch.Step;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;

/** Applies faults to a stack that is at work. Faults of different kinds may be applied at once. */
final class Saboteur {
  private static final List<String> ARCHIVED =
      List.of("market_data", "orders", "dead_letters", "receipts");
  private static final List<String> TABLES =
      Stream.concat(ARCHIVED.stream(), Stream.of("executions", "commits")).toList();
  // What a broken network, a failing catalog and a gateway in between would answer.
  private static final List<Integer> ANSWERS = List.of(CatalogProxy.CUT, 500, 502, 503, 504);
  // Data and delete files; manifests; manifest lists too.
  private static final List<String> SUFFIXES = List.of(".parquet", "-m0.avro", ".avro");

  private final Stack stack;
  private final Lock storeSwitch = new ReentrantLock();

  Saboteur(Stack stack) {
    this.stack = stack;
  }

  /** Returns only once the fault has really hit and is over, and says how it hit. */
  String apply(Fault fault, Random random) throws IOException, InterruptedException {
    Thread.sleep(random.nextInt(1500));
    return switch (fault) {
      case KILL_DECODER -> kill(stack.decoder, random);
      case KILL_FLINK -> kill(stack.flink, random);
      case KILL_BROKER -> kill(stack.broker, random);
      case KILL_CATALOG -> kill(stack.catalog, random);
      case LOST_REPLY -> {
        int status = pick(ANSWERS, random);
        yield answer(status) + stack.proxy.loseReply(pick(TABLES, random), status);
      }
      case LATE_COMMIT -> {
        int status = pick(ANSWERS, random);
        List<String> siblings = random.nextInt(3) == 0 ? ARCHIVED : List.of();
        String table = stack.proxy.delayCommit(pick(TABLES, random), status, siblings);
        yield answer(status)
            + table
            + ", landing ahead of the next commit to "
            + (siblings.contains(table) ? "any of the job's tables" : "it");
      }
      case FAILING_STORE -> failStore(random.nextBoolean() ? Step.OPEN : Step.CLOSE, random);
      case FULL_STORE -> failStore(Step.WRITE, random);
    };
  }

  private String kill(Server server, Random random) throws IOException, InterruptedException {
    // Chance alone would seldom hit the few milliseconds that a commit takes.
    boolean isAimed = (server == stack.flink || server == stack.catalog) && random.nextBoolean();
    int millis = random.nextInt(25);
    boolean isAtCommit = isAimed && stack.proxy.awaitCommit(1500);
    Thread.sleep(millis);
    server.kill();
    int away = random.nextInt(1000);
    Thread.sleep(away);
    server.start();
    return (isAtCommit ? millis + " ms into a commit, " : "") + "started after " + away + " ms";
  }

  private String failStore(Step step, Random random) throws IOException, InterruptedException {
    storeSwitch.lockInterruptibly();
    try {
      String file = stack.store.fail(step, pick(SUFFIXES, random), random.nextInt(1500));
      return step + " of " + file.replaceFirst(".*/surveillance/", "");
    } finally {
      storeSwitch.unlock();
    }
  }

  private static String answer(int status) {
    return (status == CatalogProxy.CUT ? "cut connection" : "status " + status) + " for ";
  }

  private static <T> T pick(List<T> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }
}
