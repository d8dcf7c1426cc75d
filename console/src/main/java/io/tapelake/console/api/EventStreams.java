package io.tapelake.console.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapelake.access.Person;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;

/**
 * The open streams of server-sent events of one route. Each starts with the event {@code ready},
 * and ends with {@code signed-out} if its session or its user is gone.
 */
public final class EventStreams implements AutoCloseable {
  public static final int MAX_EACH = 6;

  private static final int MAX_OPEN = 48;
  // Only a write shows that the client has gone.
  private static final Duration HEARTBEAT = Duration.ofSeconds(2);

  private final String event;
  private final Map<String, Integer> open = new HashMap<>();
  private volatile boolean isClosed;

  /** What one stream reads. Trino is not on this path, so it applies the policy itself. */
  public interface Source extends Closeable {
    /** Waits for well under a second and keeps what has come. False ends the stream. */
    boolean poll();

    /** What has come, as this person may now see it. Each item is one event's JSON. */
    List<?> take(Person person);
  }

  /** Takes the name of the events that carry the items. */
  public EventStreams(String event) {
    this.event = event;
  }

  /** Each takes a thread and a source, so one past the limits is refused. */
  public Reply open(Call call, Supplier<Source> sources) {
    String name = call.person().name();
    enter(name);
    call.closeAfter(() -> leave(name));
    Source source = sources.get();
    call.closeAfter(source);
    return context -> {
      context.contentType("text/event-stream; charset=utf-8").header("X-Accel-Buffering", "no");
      try {
        follow(call, source, context.res().getOutputStream());
      } catch (RuntimeException e) {
        LoggerFactory.getLogger(EventStreams.class).warn("A stream of {} has failed", name, e);
      }
    };
  }

  /** Ends them all. */
  @Override
  public void close() {
    isClosed = true;
  }

  private void follow(Call call, Source source, OutputStream out) throws IOException {
    write(out, "ready", Map.of());
    out.flush();
    long lastBeat = System.nanoTime();
    while (!isClosed && source.poll()) {
      Optional<Person> person = call.personNow();
      if (person.isEmpty()) {
        write(out, "signed-out", Map.of());
        return;
      }

      for (Object item : source.take(person.get())) {
        write(out, event, item);
      }

      if (System.nanoTime() - lastBeat > HEARTBEAT.toNanos()) {
        out.write(":\n\n".getBytes(UTF_8));
        lastBeat = System.nanoTime();
      }

      out.flush();
    }
  }

  private synchronized void enter(String name) {
    int all = open.values().stream().mapToInt(Integer::intValue).sum();
    if (all >= MAX_OPEN || open.getOrDefault(name, 0) >= MAX_EACH) {
      throw new Refusal(
          Refusal.Code.TOO_MANY,
          "Cannot open another stream: the limits are %d for each person and %d in all."
              .formatted(MAX_EACH, MAX_OPEN));
    }

    open.merge(name, 1, Integer::sum);
  }

  private synchronized void leave(String name) {
    open.computeIfPresent(name, (same, count) -> count == 1 ? null : count - 1);
  }

  private static void write(OutputStream out, String name, Object data) throws IOException {
    String json = new String(Json.bytes(data), UTF_8);
    out.write(("event: " + name + "\ndata: " + json + "\n\n").getBytes(UTF_8));
  }
}
