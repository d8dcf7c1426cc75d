package io.tapelake.http;

import io.tapelake.events.live.Gateway;
import io.tapelake.events.live.LiveSink;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One sender's sink and orders, both made when first needed. Not thread-safe. */
final class Session implements AutoCloseable {
  // No other gateway can have taken over and handed back in less.
  private static final Duration SURELY_IN_CHARGE = Duration.ofSeconds(10);

  private final Gateway gateway;
  private final HttpSettings settings;
  private final Clock clock;
  private final Set<ChannelName> channels = new HashSet<>();
  private @Nullable LiveSink sink;
  private @Nullable Chains chains;
  private LocalDate day = LocalDate.EPOCH;
  private boolean hasWritten;
  private Instant lastWritten = Instant.EPOCH;

  Session(Gateway gateway, HttpSettings settings, Clock clock) {
    this.gateway = gateway;
    this.settings = settings;
    this.clock = clock;
  }

  /** The reply must not be sent before {@link #commit} has returned. */
  Reply answer(Call call) {
    ChannelName name = call.channel();
    if (!channels.contains(name) && channels.size() == Limits.CHANNELS_OF_A_SENDER) {
      return Reply.of(
          new Refusal(
              429,
              "too_many_channels",
              "Cannot use more than " + channels.size() + " channels of one sender in a day."));
    }

    if (sink == null) {
      this.sink = gateway.open();
    }

    channels.add(name);
    Reply reply = Reply.success();
    if (call instanceof Call.Append append) {
      try {
        reply = new Appender(sink, append, settings.venue()).append(() -> chainsToChange(name));
      } catch (Refusal e) {
        reply = Reply.of(e);
      }
    }

    return reply.at(name, new Position(sink.delivered(name.channel())));
  }

  void commit() {
    if (sink != null) {
      sink.commit();
    }

    if (hasWritten) {
      this.lastWritten = clock.instant();
      this.hasWritten = false;
    }
  }

  /** Lets go of the channels of earlier days. All must be committed. */
  void turnDay() {
    Instant now = clock.instant();
    LocalDate today = LocalDate.ofInstant(now, ZoneOffset.UTC);
    // With one channel, the next sink would only read back what this one holds.
    if (!today.equals(day) && channels.size() > 1) {
      // A venue that never closes should not wait for a scan of its history each midnight.
      Chains kept = now.isBefore(lastWritten.plus(SURELY_IN_CHARGE)) ? chains : null;
      close();
      this.chains = kept;
    }

    this.day = today;
  }

  /** Drops what was not committed, and the orders that may have followed from it. */
  @Override
  public void close() {
    LiveSink open = sink;
    this.sink = null;
    this.chains = null;
    this.hasWritten = false;
    channels.clear();
    if (open != null) {
      open.close();
    }
  }

  private Chains chainsToChange(ChannelName name) {
    if (chains == null) {
      this.chains = Chains.restore(gateway, name.senderColumn(), settings.finishedOrders());
    }

    this.hasWritten = true;
    return chains;
  }
}
