package io.tapelake.benchmarks.stack;

import io.tapelake.benchmarks.FaultlessSink;
import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import io.tapelake.events.Origin;
import io.tapelake.events.channels.Intake;
import io.tapelake.events.live.CommitPace;
import java.util.List;
import java.util.function.Consumer;

/** Holds each message until it is due, and commits as the live feeds do. */
final class PacedSink implements FaultlessSink {
  private final CommitPace pace = new CommitPace();
  private final Intake intake;
  private final Consumer<Event> enricher;
  private final Schedule schedule;
  private final EventTable table;
  private final Sent sent;
  private long index;
  private long latestNs;
  private long waiting;
  private long firstDueNanos;

  PacedSink(
      Intake intake, Consumer<Event> enricher, Schedule schedule, EventTable table, Sent sent) {
    this.intake = intake;
    this.enricher = enricher;
    this.schedule = schedule;
    this.table = table;
    this.sent = sent;
  }

  @Override
  public void events(Origin origin, List<Event> events) {
    this.latestNs = Math.max(latestNs, events.get(0).number(Column.TS_NS));
    long due = schedule.dueNanos(index, latestNs);
    boolean overdue = pace.isOverdue();
    if (overdue || due - System.nanoTime() > 0) {
      pace.commit(this::commit, !overdue);
      Waits.until(due);
      pace.resume();
    }

    if (waiting == 0) {
      this.firstDueNanos = due;
    }

    events.forEach(enricher);
    intake.events(origin, events);
    index += events.size();
    waiting += events.size();
  }

  @Override
  public void skipped(Origin origin, Skip kind) {
    intake.skipped(origin, kind);
  }

  void commit() {
    intake.commit();
    if (waiting > 0) {
      sent.add(table, waiting, firstDueNanos, System.nanoTime());
      this.waiting = 0;
    }
  }
}
