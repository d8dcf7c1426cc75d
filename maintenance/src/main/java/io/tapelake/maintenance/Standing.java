package io.tapelake.maintenance;

import io.tapelake.health.Upkeep;
import io.tapelake.tables.Lake;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How maintenance stands, for {@code status}. It needs no run to have looked. */
public final class Standing {
  private Standing() {}

  public static Upkeep.Work of(Lake lake, Duration closeAfter, Instant now) {
    RunsTable table = RunsTable.find(lake);
    Setbacks setbacks = Setbacks.of(table);
    Unchecked unchecked = Unchecked.of(table);
    Arrivals.addQuickly(lake, unchecked);

    List<Upkeep.Undone> days = new ArrayList<>();
    unchecked
        .days()
        .forEach(
            (text, day) -> {
              Instant closesAt = ClosedDays.closesAt(LocalDate.parse(text), closeAfter);
              if (!now.isBefore(closesAt)) {
                days.add(undone(LocalDate.parse(text), day, closesAt, setbacks));
              }
            });

    List<Upkeep.Undone> tasks = new ArrayList<>();
    setbacks
        .without((title, setback) -> ClosedDays.CHECKS.contains(setback.task()))
        .tasks()
        .forEach(
            (title, setback) ->
                tasks.add(
                    new Upkeep.Undone(
                        title,
                        failed(setback),
                        Instant.ofEpochMilli(setback.firstMillis()),
                        setback.cause())));

    Holder holder = table.holder();
    Long looked = table.get(Maintenance.LOOKED_KEY, Long.class);
    return new Upkeep.Work(
        state(table, holder, now),
        holder == null ? null : holder.startedAt(),
        looked == null ? null : Instant.ofEpochMilli(looked),
        days,
        tasks);
  }

  private static Upkeep.Undone undone(
      LocalDate date, Unchecked.Day day, Instant closesAt, Setbacks setbacks) {
    List<String> states = new ArrayList<>();
    String cause = null;
    for (String check : day.checks()) {
      Setbacks.Setback setback = setbacks.find(ClosedDays.title(check, date));
      states.add(check + " " + (setback == null ? "due" : failed(setback)));
      cause = cause == null && setback != null ? setback.cause() : cause;
    }

    Instant since =
        Stream.of(closesAt, Instant.ofEpochMilli(day.firstMillis()))
            .max(Comparator.naturalOrder())
            .orElseThrow();
    return new Upkeep.Undone(date.toString(), String.join(", ", states), since, cause);
  }

  private static String failed(Setbacks.Setback setback) {
    return setback.tries() == 1 ? "failed" : "failed " + setback.tries() + " times";
  }

  private static String state(RunsTable table, @Nullable Holder holder, Instant now) {
    if (holder == null) {
      return "no run yet";
    }

    String run = "run " + holder.run() + " ";
    if (!Lease.isHeld(table, now)) {
      Outcome outcome = Objects.requireNonNullElse(holder.outcome(), Outcome.KILLED);
      return run + outcome.name().toLowerCase(Locale.ROOT);
    }

    Heartbeat.Running task = table.heartbeat(holder).task();
    return run + "under way: " + (task == null ? holder.command() : task.title());
  }
}
