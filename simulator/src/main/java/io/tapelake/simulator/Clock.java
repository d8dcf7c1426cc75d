package io.tapelake.simulator;

import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;

/** One day's time, in nanoseconds since midnight in New York, and what is due to happen in it. */
final class Clock {
  static final ZoneId ZONE = ZoneId.of("America/New_York");
  static final long MILLI = 1_000_000;
  static final long SECOND = 1000 * MILLI;
  static final long MINUTE = 60 * SECOND;
  static final long OPEN = time("09:30");
  static final long CLOSE = time("16:00");

  private final Queue<Task> tasks =
      new PriorityQueue<>(Comparator.comparingLong(Task::due).thenComparingLong(Task::number));
  private final LocalDate date;
  private final long midnight;
  private long scheduled;
  private long now;

  private record Task(long due, long number, Runnable action) {}

  Clock(LocalDate date) {
    this.date = date;
    this.midnight =
        date.atTime(LocalTime.NOON).atZone(ZONE).toEpochSecond() * SECOND - time("12:00");
  }

  static long time(String text) {
    return LocalTime.parse(text).toNanoOfDay();
  }

  LocalDate date() {
    return date;
  }

  /** The date in eight digits, which makes ids unique across days. */
  String day() {
    return DateTimeFormatter.BASIC_ISO_DATE.format(date);
  }

  long now() {
    return now;
  }

  /** Clocks change at night, so all of a trading day has the offset of its noon. */
  long epochNanos(long nanos) {
    return midnight + nanos;
  }

  /** Lets the time pass that a venue takes over one instruction. */
  void tick() {
    now += 700 + now % 997;
  }

  void at(long due, Runnable action) {
    tasks.add(new Task(due, scheduled++, action));
  }

  void after(long nanos, Runnable action) {
    at(now + nanos, action);
  }

  void runUntil(long time) {
    while (!tasks.isEmpty() && tasks.element().due() <= time) {
      Task task = tasks.remove();
      this.now = Math.max(now, task.due());
      task.action().run();
    }

    this.now = Math.max(now, time);
  }
}
