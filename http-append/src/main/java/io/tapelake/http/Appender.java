package io.tapelake.http;

import io.tapelake.events.Channel;
import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.Origin;
import io.tapelake.events.channels.ReusedNumberException;
import io.tapelake.events.channels.SequenceRange;
import io.tapelake.events.live.LiveSink;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Gives a sink the new events of one request: all of them, or none and a dead letter for each line
 * at fault. Its reply holds only once the sink has committed.
 */
final class Appender {
  private static final long CLOCK_TOLERANCE_NS = Duration.ofMinutes(30).toNanos();

  private final LiveSink sink;
  private final Call.Append call;
  private final @Nullable String venue;
  private final Channel channel;
  private final Origin origin;

  Appender(LiveSink sink, Call.Append call, @Nullable String venue) {
    this.sink = sink;
    this.call = call;
    this.venue = venue;
    this.channel = call.channel().channel();
    this.origin = new Origin(channel);
  }

  Reply append(Supplier<Chains> chains) throws Refusal {
    Position before = new Position(sink.delivered(channel));
    Body body = Body.read(call.format(), call.body());
    if (!body.faults().isEmpty()) {
      return refuse(400, "bad_line", body.faults());
    }

    List<Body.Line> fresh = new ArrayList<>();
    List<Body.Fault> conflicts = new ArrayList<>();
    for (Body.Line line : body.lines()) {
      if (!before.has(line.sequence())) {
        fresh.add(line);
      } else if (conflicts.size() < Limits.LISTED && !isRepeat(line)) {
        conflicts.add(conflict(line));
      }
    }

    if (!conflicts.isEmpty()) {
      return refuse(409, "sequence_reused", conflicts);
    }

    for (SequenceRange gap : gaps(before, fresh)) {
      sink.gap(channel, gap.first(), gap.last());
    }

    List<Remark> warnings = new ArrayList<>();
    int flagged = 0;
    for (Body.Line line : fresh) {
      complete(line, chains.get());
      flagged += line.warnings().isEmpty() ? 0 : 1;
      line.warnings().forEach(cause -> warnings.add(new Remark(line.number(), cause)));
      send(line);
    }

    return Reply.success()
        .with("stored", fresh.size())
        .with("already_stored", body.lines().size() - fresh.size())
        .with("flagged", flagged)
        .listing("warnings", warnings);
  }

  /** The sink drops a repeat, and throws at any other event with a number that it has. */
  private boolean isRepeat(Body.Line line) {
    try {
      send(line);
      return true;
    } catch (ReusedNumberException e) {
      return false;
    }
  }

  private void send(Body.Line line) {
    origin.next(channel, line.sequence(), line.offset(), line.fingerprint());
    sink.events(origin, List.of(line.event()));
  }

  private List<SequenceRange> gaps(Position position, List<Body.Line> fresh) throws Refusal {
    List<SequenceRange> gaps = new ArrayList<>();
    if (fresh.isEmpty()) {
      return gaps;
    }

    // Numbers before a channel's first were never due, so they are not missing.
    long start = fresh.get(0).sequence();
    long next = position.isEmpty() && call.acceptsGap() ? start : position.next();
    for (Body.Line line : fresh) {
      if (line.sequence() > next) {
        if (!call.acceptsGap()) {
          throw gap(line, next);
        }

        gaps.add(new SequenceRange(next, line.sequence() - 1));
      }

      next = Math.max(next, line.sequence() + 1);
    }

    return gaps;
  }

  private void complete(Body.Line line, Chains chains) {
    Event event = line.event();
    event.set(Column.SENDER, call.channel().senderColumn());
    event.set(Column.INGRESS_NS, call.ingressNs());
    chains.resolve(channel.name(), event, venue, line.warnings()::add);

    List<Column> needed =
        EventType.of(event) == EventType.FILL
            ? List.of(Column.SYMBOL, Column.SIDE, Column.LAST_PRICE, Column.LAST_QUANTITY)
            : List.of(Column.SYMBOL, Column.SIDE);
    for (Column column : needed) {
      if (!Extras.isGiven(event, column)) {
        event.flag(Flags.MISSING_FIELD);
        line.warnings().add(Flags.MISSING_FIELD + ": it has no " + column.columnName());
      }
    }

    if (event.number(Column.TS_NS) - call.ingressNs() > CLOCK_TOLERANCE_NS) {
      event.flag(Flags.CLOCK_MISMATCH);
      line.warnings().add(Flags.CLOCK_MISMATCH + ": its time is over 30 minutes in the future");
    }
  }

  private Reply refuse(int status, String code, List<Body.Fault> faults) {
    for (Body.Fault fault : faults) {
      // Unlike an unreadable message, this leaves the number free for the mended line.
      origin.next(channel, fault.sequence(), fault.offset(), 0);
      sink.cutShort(origin, sentence(fault.remark()), fault.raw());
    }

    String message = sentence(faults.get(0).remark()) + " No event of the request was stored.";
    return Reply.of(new Refusal(status, code, message))
        .listing("lines", faults.stream().map(Body.Fault::remark).toList());
  }

  private static Body.Fault conflict(Body.Line line) {
    String cause = "the channel has another event with sequence " + line.sequence();
    byte[] raw = Objects.requireNonNull(line.event().bytes(Column.RAW));
    return new Body.Fault(new Remark(line.number(), cause), line.offset(), line.sequence(), raw);
  }

  private Refusal gap(Body.Line line, long next) {
    String cause = "it has sequence " + line.sequence() + ", but " + next + " is due";
    return new Refusal(
        409,
        "sequence_gap",
        sentence(new Remark(line.number(), cause))
            + " No event of the request was stored. Send what is missing first, or add"
            + " ?gap=accept.");
  }

  private String sentence(Remark remark) {
    return "Cannot take "
        + call.format().partName()
        + " "
        + remark.line()
        + ": "
        + remark.cause()
        + ".";
  }
}
