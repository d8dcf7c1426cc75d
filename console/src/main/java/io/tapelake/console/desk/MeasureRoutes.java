package io.tapelake.console.desk;

import io.tapelake.access.Person;
import io.tapelake.console.api.Call;
import io.tapelake.console.api.EventStreams;
import io.tapelake.console.api.Parameters;
import io.tapelake.console.api.Refusal;
import io.tapelake.console.api.Reply;
import io.tapelake.console.api.Services;
import io.tapelake.events.Symbols;
import io.tapelake.events.TapelakeException;
import io.tapelake.events.kafka.TopicFollower;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Running measures, from one follower of their topic that starts with the first request. Trino is
 * not on this path, so {@link MeasureBoard} applies the policy.
 */
final class MeasureRoutes implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(MeasureRoutes.class);
  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final Duration PAUSE = Duration.ofMillis(500);

  private final Services services;
  private final EventStreams streams = new EventStreams("measures");
  private volatile boolean isClosed;
  private @Nullable Follower follower;

  private final class Follower implements Runnable, TopicFollower.Listener {
    final MeasureBoard board = new MeasureBoard();
    final CompletableFuture<MeasureBoard> caughtUp = new CompletableFuture<>();
    volatile boolean hasFailed;

    @Override
    public void run() {
      try (TopicFollower topic = new TopicFollower(services.kafka(), "measures", true)) {
        while (!isClosed && topic.poll(this)) {
          if (!caughtUp.isDone() && topic.hasReadBacklog()) {
            caughtUp.complete(board);
          }
        }
      } catch (RuntimeException e) {
        LOG.warn("Cannot follow the measures", e);
        caughtUp.completeExceptionally(e);
      } finally {
        hasFailed = true;
      }
    }

    @Override
    public void measure(String json) {
      try {
        board.put(json);
      } catch (TapelakeException e) {
        LOG.warn("{}", e.getMessage());
      }
    }
  }

  /** Gives a view only when it differs, so that its timing says nothing of other desks. */
  private static final class Watch implements EventStreams.Source {
    private final Follower source;
    private final MeasureBoard.Filter filter;
    private MeasureBoard.@Nullable View sent;
    private @Nullable Person viewer;
    private long version;

    Watch(Follower source, MeasureBoard.Filter filter) {
      this.source = source;
      this.filter = filter;
    }

    @Override
    public boolean poll() {
      LockSupport.parkNanos(sent == null ? 0 : PAUSE.toNanos());
      return !source.hasFailed && !Thread.currentThread().isInterrupted();
    }

    @Override
    public List<?> take(Person person) {
      long latest = source.board.version();
      if (latest == version && person.equals(viewer)) {
        return List.of();
      }

      MeasureBoard.View view = source.board.view(person, filter);
      boolean isNew = !view.equals(sent);
      this.version = latest;
      this.viewer = person;
      this.sent = view;
      return isNew ? List.of(view) : List.of();
    }

    @Override
    public void close() {}
  }

  MeasureRoutes(Services services) {
    this.services = services;
  }

  Reply list(Call call) {
    MeasureBoard.Filter filter = filter(call);
    return Reply.json(ready().board.view(call.person(), filter));
  }

  Reply stream(Call call) {
    MeasureBoard.Filter filter = filter(call);
    return streams.open(call, () -> new Watch(ready(), filter));
  }

  @Override
  public void close() {
    streams.close();
    isClosed = true;
  }

  private Follower ready() {
    Follower current = follower();
    try {
      current.caughtUp.get(PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
      return current;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (ExecutionException | TimeoutException e) {
      // The follower has logged any failure.
    }

    throw new Refusal(
        Refusal.Code.UNAVAILABLE, "Cannot show the measures: they have not come from Kafka.");
  }

  private synchronized Follower follower() {
    if (follower == null || follower.hasFailed) {
      follower = new Follower();
      Thread thread = new Thread(follower, "measures");
      thread.setDaemon(true);
      thread.start();
    }

    return follower;
  }

  private static MeasureBoard.Filter filter(Call call) {
    Parameters query = call.query();
    return new MeasureBoard.Filter(
        query.text("desk").orElse(null),
        query.text("symbol").map(Symbols::canonical).orElse(null),
        query.number("limit", 1, 5_000, 200));
  }
}
