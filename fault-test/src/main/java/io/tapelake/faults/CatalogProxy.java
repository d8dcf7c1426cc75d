package io.tapelake.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Stands between Flink and the catalog, where it can lose a commit's reply or hold a commit back.
 * One of each may be under way at a time.
 */
final class CatalogProxy implements AutoCloseable {
  /** In place of a status: the connection is closed without an answer. */
  static final int CUT = 0;

  private static final String BUSIEST_TABLE = "orders";
  private static final Duration PICKY = Duration.ofSeconds(3);
  private static final long HOLD_MILLIS = 45_000;
  private static final Set<String> HOP_HEADERS =
      Set.of("connection", "content-length", "expect", "host", "transfer-encoding", "upgrade");

  static {
    // Otherwise Nagle's algorithm adds 40 ms to each reply.
    System.setProperty("sun.net.httpserver.nodelay", "true");
  }

  private record Commit(
      String table,
      HttpRequest request,
      AtomicBoolean hasSignedIn,
      CountDownLatch overtaken,
      CountDownLatch released) {}

  /** Waits for a commit to its table, or to the busiest one if that table is quiet. */
  private record Trap(String table, int status, long setNanos, BlockingQueue<Commit> caught) {}

  private final URI catalog;
  private final HttpServer server;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final HttpClient client =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .proxy(HttpClient.Builder.NO_PROXY)
          .build();
  private final Map<String, Long> commits = new ConcurrentHashMap<>();
  private final Semaphore arrivals = new Semaphore(0);
  private final AtomicReference<@Nullable Trap> toLose = new AtomicReference<>();
  private final AtomicReference<@Nullable Trap> toHold = new AtomicReference<>();
  private volatile @Nullable Commit held;
  private volatile List<String> siblings = List.of();

  @SuppressWarnings("AddressSelection") // It is a literal.
  CatalogProxy(URI catalog) throws IOException {
    this.catalog = catalog;
    this.server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    server.createContext("/", this::handle);
    server.setExecutor(threads);
    server.start();
  }

  /** The text with the proxy's address in place of the catalog's. */
  String redirect(String text) {
    return text.replace(catalog.toString(), "http://127.0.0.1:" + server.getAddress().getPort());
  }

  /** How many commits to a table the writer has been told of. */
  long commits(String table) {
    return commits.getOrDefault(table, 0L);
  }

  /** Returns true as the next commit sets out for the catalog, or false if none does in time. */
  boolean awaitCommit(long millis) throws InterruptedException {
    arrivals.drainPermits();
    return arrivals.tryAcquire(millis, MILLISECONDS);
  }

  /** Answers with this status a commit that the catalog has accepted, and returns its table. */
  String loseReply(String table, int status) throws InterruptedException {
    return trap(toLose, table, status).table();
  }

  /**
   * Answers a commit with this status, and sends it on just ahead of a later one. It tries again
   * until the catalog accepts it after the writer has signed in afresh, and returns its table.
   *
   * @param siblings tables of the same writer, whose next commit will do as the later one. The
   *     writer then meets the late commit when it looks at the table, and not in a conflict
   */
  String delayCommit(String table, int status, List<String> siblings) throws InterruptedException {
    this.siblings = siblings;
    for (String target = table; ; target = BUSIEST_TABLE) {
      Commit commit = trap(toHold, target, status);
      try {
        boolean isLate =
            commit.overtaken().await(HOLD_MILLIS, MILLISECONDS) && commit.hasSignedIn().get();
        if (send(commit.request()).statusCode() == 200 && isLate) {
          return commit.table();
        }
      } catch (IOException e) {
        // The catalog is dead just now.
      } finally {
        this.held = null;
        commit.released().countDown();
      }
    }
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }

  private static Commit trap(AtomicReference<@Nullable Trap> place, String table, int status)
      throws InterruptedException {
    Trap trap = new Trap(table, status, System.nanoTime(), new ArrayBlockingQueue<>(1));
    place.set(trap);
    return trap.caught().take();
  }

  private static @Nullable Trap spring(AtomicReference<@Nullable Trap> place, String table) {
    Trap trap = place.get();
    if (trap == null) {
      return null;
    }

    boolean isTired = System.nanoTime() - trap.setNanos() > PICKY.toNanos();
    boolean fits = table.equals(trap.table()) || (isTired && table.equals(BUSIEST_TABLE));
    return fits && place.compareAndSet(trap, null) ? trap : null;
  }

  // Closing an exchange that has no answer cuts the connection, as a dead catalog would.
  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      byte[] body = exchange.getRequestBody().readAllBytes();
      HttpRequest request = request(exchange, body);
      String path = request.uri().getPath();
      if (new String(body, UTF_8).contains("\"add-snapshot\"")) {
        String table = path.substring(path.lastIndexOf('/') + 1);
        commit(exchange, new Commit(table, request, new AtomicBoolean(), latch(), latch()));
        return;
      }

      Commit waiting = held;
      if (waiting != null && path.endsWith("/config")) {
        waiting.hasSignedIn().set(true);
      }

      answer(exchange, send(request));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void commit(HttpExchange exchange, Commit commit)
      throws IOException, InterruptedException {
    Commit waiting = held;
    if (waiting != null && isSameWriter(waiting.table(), commit.table())) {
      waiting.overtaken().countDown();
      waiting.released().await();
    }

    Trap trap = spring(toHold, commit.table());
    if (trap != null) {
      this.held = commit;
    } else {
      arrivals.release();
      HttpResponse<byte[]> response = send(commit.request());
      boolean isAccepted = response.statusCode() == 200;
      trap = isAccepted ? spring(toLose, commit.table()) : null;
      if (trap == null) {
        commits.merge(commit.table(), isAccepted ? 1L : 0L, Long::sum);
        answer(exchange, response);
        return;
      }
    }

    trap.caught().add(commit);
    if (trap.status() != CUT) {
      exchange.sendResponseHeaders(trap.status(), -1);
    }
  }

  private boolean isSameWriter(String table, String other) {
    return table.equals(other) || siblings.containsAll(List.of(table, other));
  }

  private HttpRequest request(HttpExchange exchange, byte[] body) {
    URI uri = exchange.getRequestURI();
    String query = uri.getRawQuery() == null ? "" : "?" + uri.getRawQuery();
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(catalog + uri.getRawPath() + query))
            .method(exchange.getRequestMethod(), HttpRequest.BodyPublishers.ofByteArray(body));
    copy(exchange.getRequestHeaders(), request::header);
    return request.build();
  }

  private HttpResponse<byte[]> send(HttpRequest request) throws IOException, InterruptedException {
    return client.send(request, HttpResponse.BodyHandlers.ofByteArray());
  }

  private static void answer(HttpExchange exchange, HttpResponse<byte[]> response)
      throws IOException {
    copy(response.headers().map(), exchange.getResponseHeaders()::add);
    byte[] body = response.body();
    exchange.sendResponseHeaders(response.statusCode(), body.length == 0 ? -1 : body.length);
    if (body.length > 0) {
      exchange.getResponseBody().write(body);
    }
  }

  private static void copy(Map<String, List<String>> headers, BiConsumer<String, String> to) {
    headers.forEach(
        (name, values) -> {
          if (!HOP_HEADERS.contains(name.toLowerCase(Locale.ROOT))) {
            values.forEach(value -> to.accept(name, value));
          }
        });
  }

  private static CountDownLatch latch() {
    return new CountDownLatch(1);
  }
}
