package io.tapelake.tables;

import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** Awkward events. Each column has a habit of its own, which changes now and then. */
final class RandomEvents {
  private static final long MAX_DECIMAL = 999_999_999_999_999_999L;
  private static final double[] SHARES_PRESENT = {0, 0, 0.02, 0.5, 0.98, 1, 1};
  private static final int[] DISTINCT_VALUES = {1, 2, 9, 300, Integer.MAX_VALUE};

  // U+FF5E sorts after U+1F600 in UTF-16 and before it in UTF-8, and U+10FFFF has no successor.
  private static final int[] LETTERS = {
    0, ' ', 'A', 'Z', 'a', 0x7F, 0xE9, 0x65E5, 0xD7FF, 0xFF5E, 0x1F600, 0x10FFFF
  };

  private record Habit(Column column, double sharePresent, int distinct, boolean isExtreme) {}

  private final EventTable table;
  private final SplittableRandom random;
  private final int rowsPerHabit;
  private final List<Habit> habits = new ArrayList<>();
  private int rows;

  RandomEvents(EventTable table, long seed, int rowsPerHabit) {
    this.table = table;
    this.random = new SplittableRandom(seed);
    this.rowsPerHabit = rowsPerHabit;
  }

  Event next() {
    if (rows++ % rowsPerHabit == 0) {
      changeHabits();
    }

    Event event = new Event(table);
    for (Habit habit : habits) {
      if (random.nextDouble() < habit.sharePresent()) {
        long choice = random.nextInt(habit.distinct());
        fill(event, habit, new SplittableRandom(choice * 31 + habit.column().name().hashCode()));
      }
    }

    return event;
  }

  private void changeHabits() {
    habits.clear();
    for (Column column : table.columns()) {
      if (!column.isDerived()) {
        habits.add(
            new Habit(
                column,
                SHARES_PRESENT[random.nextInt(SHARES_PRESENT.length)],
                DISTINCT_VALUES[random.nextInt(DISTINCT_VALUES.length)],
                random.nextBoolean()));
      }
    }
  }

  private static void fill(Event event, Habit habit, SplittableRandom value) {
    Column column = habit.column();
    switch (column.type()) {
      case LONG, TIMESTAMP ->
          event.set(
              column,
              column == Column.TS_NS
                  ? time(habit, value)
                  : number(habit, value, Long.MIN_VALUE, Long.MAX_VALUE));
      case INT, DATE ->
          event.set(column, number(habit, value, Integer.MIN_VALUE, Integer.MAX_VALUE));
      case DECIMAL -> event.set(column, number(habit, value, -MAX_DECIMAL, MAX_DECIMAL));
      case BOOLEAN -> event.set(column, value.nextBoolean());
      case STRING -> event.set(column, text(habit, value));
      case BYTES -> {
        byte[] bytes = new byte[length(habit, value)];
        value.nextBytes(bytes);
        event.set(column, bytes);
      }
      case LIST -> {
        for (int left = value.nextInt(1, 5); left > 0; left--) {
          event.flag(text(habit, value));
        }
      }
      case MAP -> {
        for (int left = value.nextInt(1, 5); left > 0; left--) {
          event.extra(text(habit, value) + left, text(habit, value));
        }
      }
    }
  }

  /** Few days, as each is a file: either side of a midnight, which may be the epoch's. */
  private static long time(Habit habit, SplittableRandom value) {
    if (habit.isExtreme()) {
      return new long[] {Long.MIN_VALUE, -1001, -1, 0, 999, Long.MAX_VALUE}[value.nextInt(6)];
    }

    return Duration.ofDays(18_291).toNanos() + value.nextLong(-5_000, 5_000);
  }

  private static long number(Habit habit, SplittableRandom value, long min, long max) {
    if (!habit.isExtreme()) {
      return value.nextLong(-100, 100_000);
    }

    return new long[] {min, max, 0, -1, value.nextLong(min, max)}[value.nextInt(5)];
  }

  private static String text(Habit habit, SplittableRandom value) {
    StringBuilder text = new StringBuilder();
    for (int left = length(habit, value); left > 0; left--) {
      text.appendCodePoint(
          habit.isExtreme() ? LETTERS[value.nextInt(LETTERS.length)] : value.nextInt('A', 'Z'));
    }

    return text.toString();
  }

  private static int length(Habit habit, SplittableRandom value) {
    return value.nextInt(habit.isExtreme() && value.nextInt(40) == 0 ? 3_000 : 20);
  }
}
