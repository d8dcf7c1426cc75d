package io.tapelake.faults;

import io.tapelake.events.TapelakeException;
import io.tapelake.faults.truth.Checker;
import io.tapelake.faults.truth.Comparison;
import io.tapelake.faults.truth.Expected;
import io.tapelake.faults.truth.Truth;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** One run: streams flow, rounds of faults hit, and then the tables are checked. */
final class Trial implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  // From here on, quicker restarts repay the time that saving the servers' classes takes.
  private static final int MANY_FAULTS = 40;
  // Several commit intervals, in which a row that is going to be doubled would be.
  private static final long QUIET_MILLIS = 3000;

  record Result(Map<Fault, Integer> hits, int rounds, List<Comparison> tables) {
    boolean isClean() {
      return tables.stream().allMatch(Comparison::isClean);
    }
  }

  private interface Task {
    void run() throws IOException, InterruptedException;
  }

  private final Stack stack;
  private final Random random;
  private final Consumer<String> log;
  private final Truth truth = new Truth();
  private final FileStream files;
  private final HttpStream http;
  private final Saboteur saboteur;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Future<?>> tasks = new ArrayList<>();
  private final Map<Fault, Integer> hits = new EnumMap<>(Fault.class);
  private volatile boolean isFlowing = true;

  Trial(Stack stack, long seed, Consumer<String> log) {
    this.stack = stack;
    this.random = new Random(seed);
    this.log = log;
    this.files = new FileStream(stack.drop(), truth, random.nextLong());
    this.http = new HttpStream(stack.httpFeed(), stack.token(), truth, random.nextLong());
    this.saboteur = new Saboteur(stack);
  }

  Result run(int faults) throws IOException, InterruptedException {
    List<List<Fault>> rounds = Fault.rounds(faults, random);
    start(faults >= MANY_FAULTS);
    try (Checker checker = checker()) {
      for (List<Fault> round : rounds) {
        apply(round);
        awaitProgress();
        watch(checker);
        int done = hits.values().stream().mapToInt(Integer::intValue).sum();
        log.accept("Rows are flowing again after " + done + " of " + faults + " faults.");
      }

      stopStreams();
      return new Result(hits, rounds.size(), check(checker));
    }
  }

  Checker checker() {
    return new Checker(stack.catalogClient(), truth);
  }

  /** Fails if a server or a stream has, and takes away the files that are stored. */
  void watch(Checker checker) throws IOException, InterruptedException {
    stack.watch();
    requireNoFailedTask();
    files.retire(checker.statedRows("market_data"));
  }

  void stopStreams() throws IOException, InterruptedException {
    this.isFlowing = false;
    await("the streams' last requests", () -> tasks.stream().allMatch(Future::isDone));
  }

  /** Busts a fill of the first day. The streams must have stopped. */
  void bustOneMore() throws InterruptedException {
    http.bustOneMore();
  }

  /** Waits until the tables have as many rows as were sent, and says whether they do. */
  boolean awaitRows(Checker checker) throws IOException, InterruptedException {
    return isInTime(() -> truth.appendOnly().stream().allMatch(table -> isFull(checker, table)));
  }

  @Override
  public void close() {
    threads.shutdownNow();
    try {
      threads.awaitTermination(10, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  void start(boolean savesClasses) throws IOException, InterruptedException {
    for (Server server : stack.servers()) {
      if (server == stack.decoder) {
        await("the catalog to start", stack::createTablesAndTopics);
      }

      if (savesClasses) {
        server.startRecording();
      } else {
        server.start();
      }
    }

    tasks.add(submit(() -> files.run(() -> isFlowing)));
    tasks.add(submit(() -> http.run(() -> isFlowing)));
    awaitProgress();
    if (savesClasses) {
      log.accept("Saving the servers' classes, so that they start more quickly.");
      List<Process> ending = new ArrayList<>();
      for (Server server : stack.servers()) {
        ending.add(server.letGo());
      }

      await("the servers to end", () -> ending.stream().noneMatch(Process::isAlive));
      for (Server server : stack.servers()) {
        server.start();
      }

      awaitProgress();
    }

    log.accept("Rows are flowing.");
  }

  private void apply(List<Fault> round) throws IOException, InterruptedException {
    List<Future<?>> running = new ArrayList<>();
    for (Fault fault : round) {
      Random own = new Random(random.nextLong());
      running.add(submit(() -> log.accept(fault.title() + ": " + saboteur.apply(fault, own))));
    }

    tasks.addAll(running);
    await("all of " + round + " to hit", () -> running.stream().allMatch(Future::isDone));
    round.forEach(fault -> hits.merge(fault, 1, Integer::sum));
  }

  /** Only the present life of each server can do all of this. */
  void awaitProgress() throws IOException, InterruptedException {
    // The first of each may have been on its way already.
    long answers = http.answers() + 1;
    long orders = stack.proxy.commits("orders") + 1;
    long marketData = stack.proxy.commits("market_data");
    await("the HTTP feed to answer", () -> http.answers() > answers);
    await("commits to orders", () -> stack.proxy.commits("orders") > orders);
    await("a commit to market_data", () -> stack.proxy.commits("market_data") > marketData);
  }

  List<Comparison> check(Checker checker) throws IOException, InterruptedException {
    // If rows never come, the comparison says which.
    boolean isComplete = awaitRows(checker);
    log.accept(isComplete ? "Checking the tables." : "Rows are still missing. Checking which.");
    Thread.sleep(QUIET_MILLIS);
    List<Comparison> tables = new ArrayList<>(checker.archived());
    if (tables.stream().allMatch(Comparison::isClean)) {
      log.accept("Waiting for executions and commits to follow.");
      isInTime(() -> checker.derived().stream().allMatch(Comparison::isClean));
    }

    tables.addAll(checker.derived());
    return tables;
  }

  private static boolean isFull(Checker checker, Expected table) {
    return checker.statedRows(table.table()) >= table.size();
  }

  private Future<?> submit(Task task) {
    return threads.submit(
        () -> {
          task.run();
          return null;
        });
  }

  void await(String what, BooleanSupplier isSo) throws IOException, InterruptedException {
    if (!isInTime(isSo)) {
      throw new TapelakeException(
          "Cannot go on: waited %d s in vain for %s.".formatted(PATIENCE.toSeconds(), what));
    }
  }

  /** Fails at once if a server, a stream or a fault does. */
  private boolean isInTime(BooleanSupplier isSo) throws IOException, InterruptedException {
    long start = System.nanoTime();
    while (System.nanoTime() - start < PATIENCE.toNanos()) {
      boolean isMet = isSo.getAsBoolean();
      stack.watch();
      requireNoFailedTask();
      if (isMet) {
        return true;
      }

      Thread.sleep(100);
    }

    return false;
  }

  private void requireNoFailedTask() throws InterruptedException {
    for (Future<?> task : tasks.stream().filter(Future::isDone).toList()) {
      try {
        task.get();
      } catch (ExecutionException e) {
        throw e.getCause() instanceof TapelakeException failure
            ? failure
            : new IllegalStateException("Cannot go on: the test itself has failed", e);
      }
    }
  }
}
