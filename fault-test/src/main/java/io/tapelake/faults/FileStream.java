package io.tapelake.faults;

import io.tapelake.faults.truth.FixTape;
import io.tapelake.faults.truth.ItchTape;
import io.tapelake.faults.truth.Truth;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.function.BooleanSupplier;

/** Grows an ITCH file and a FIX log in the watched folder, a pair for each made-up day. */
final class FileStream {
  // A file is loaded once it is the same at two looks, which are a second apart.
  private static final long PAUSE_MILLIS = 2200;

  private record Day(List<Path> files, long marketEventsAtEnd) {}

  private final Path folder;
  private final Truth truth;
  private final Random random;
  private final Queue<Day> past = new ArrayDeque<>();

  FileStream(Path folder, Truth truth, long seed) {
    this.folder = folder;
    this.truth = truth;
    this.random = new Random(seed);
  }

  void run(BooleanSupplier goesOn) throws IOException, InterruptedException {
    for (int number = 0; goesOn.getAsBoolean(); number++) {
      LocalDate day = Truth.day(number);
      Path itchFile = folder.resolve(day + ".itch");
      Path fixFile = folder.resolve(day + ".log");
      ItchTape itch = new ItchTape(truth, day, random.nextLong());
      FixTape fix = new FixTape(truth, day, random.nextLong());
      // Even a short run sees a day end. The later days outgrow the 65,536 messages up to which a
      // channel remembers each one.
      int steps = number == 0 ? 12 : 70;
      for (int step = 0; step < steps && goesOn.getAsBoolean(); step++) {
        int messages = random.nextInt(12) == 0 ? 10_000 : random.nextInt(100, 900);
        Folders.replace(itchFile, itch.grow(messages));
        Folders.replace(fixFile, fix.grow(random.nextInt(20, 200)));
        Thread.sleep(PAUSE_MILLIS);
      }

      synchronized (past) {
        past.add(new Day(List.of(itchFile, fixFile), truth.marketEvents()));
      }
    }
  }

  /**
   * Takes away the files of days that are stored, as each start of the decoder reads every file.
   * Files load oldest first, so a row of a later day shows that they are.
   */
  void retire(long storedMarketEvents) throws IOException {
    synchronized (past) {
      // The latest stays, to be offered again after each kill.
      while (past.size() > 1 && past.element().marketEventsAtEnd() < storedMarketEvents) {
        for (Path file : past.remove().files()) {
          Files.delete(file);
        }
      }
    }
  }
}
