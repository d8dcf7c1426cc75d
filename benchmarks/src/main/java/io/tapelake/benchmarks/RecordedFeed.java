package io.tapelake.benchmarks;

import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.Origin;
import io.tapelake.events.channels.Intake;
import io.tapelake.events.live.CommitPace;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;

/** One feed's decoded messages, to be published on a {@link Timetable}. */
final class RecordedFeed implements FaultlessSink {

  private record Message(long tsNs, Origin origin, List<Event> events) {}

  private final List<Message> messages = new ArrayList<>();
  private long latestNs;

  void forEach(BiConsumer<Event, String> action) {
    for (Message message : messages) {
      message.events().forEach(event -> action.accept(event, message.origin().channel().name()));
    }
  }

  /** Takes charge of the channels, as a feed does when it logs on. */
  void connect(Intake intake) {
    messages.stream()
        .map(message -> message.origin().channel())
        .distinct()
        .forEach(intake::delivered);
  }

  void play(Intake intake, Timetable timetable) {
    int next = 0;
    CommitPace pace = new CommitPace();
    while (next < messages.size()) {
      LockSupport.parkNanos(timetable.dueNanos(messages.get(next).tsNs()) - System.nanoTime());
      pace.resume();
      for (; next < messages.size(); next++) {
        Message message = messages.get(next);
        long now = System.nanoTime();
        if (timetable.dueNanos(message.tsNs()) - now > 0 || pace.isOverdue()) {
          break;
        }

        if (message.events().isEmpty()) {
          intake.skipped(message.origin(), Skip.OTHER);
        } else {
          intake.events(message.origin(), message.events());
        }
      }

      pace.commit(intake::commit, !pace.isOverdue());
    }
  }

  @Override
  public void events(Origin origin, List<Event> events) {
    Origin copy =
        new Origin(origin.channel())
            .next(origin.channel(), origin.sequence(), origin.position(), origin.fingerprint());
    if (origin.hasContentKey()) {
      copy.content(origin.contentKey(), origin.isResent());
    }

    events.forEach(event -> this.latestNs = Math.max(latestNs, event.number(Column.TS_NS)));
    messages.add(new Message(latestNs, copy, events.stream().map(Event::copy).toList()));
  }

  @Override
  public void skipped(Origin origin, Skip kind) {
    events(origin, List.of());
  }
}
