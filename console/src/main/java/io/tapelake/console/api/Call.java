package io.tapelake.console.api;

import com.fasterxml.jackson.databind.JsonNode;
import io.javalin.http.Context;
import io.tapelake.access.Gate;
import io.tapelake.access.Person;
import io.tapelake.queries.Trino;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** One request of a person who is signed in. The server closes it once the reply is sent. */
public final class Call implements AutoCloseable {
  public static final int MAX_BODY_BYTES = 64 * 1024;

  private final Context context;
  private final Services services;
  private final Person person;
  private final Supplier<Optional<Person>> personNow;
  private final Map<String, String> details = new LinkedHashMap<>();
  private final Deque<Closeable> resources = new ArrayDeque<>();
  private @Nullable Parameters body;
  private @Nullable Trino trino;
  private @Nullable Path scratch;

  public Call(
      Context context, Services services, Person person, Supplier<Optional<Person>> personNow) {
    this.context = context;
    this.services = services;
    this.person = person;
    this.personNow = personNow;
  }

  /** The fields of a request's JSON object. */
  public static Parameters bodyOf(Context context) {
    String type = context.contentType();
    if (type == null || !type.matches("(?i)application/json\\s*(;.*)?")) {
      throw Refusal.badRequest("Cannot read the body: send it as application/json.");
    }

    try {
      byte[] bytes = context.bodyInputStream().readNBytes(MAX_BODY_BYTES + 1);
      if (bytes.length > MAX_BODY_BYTES) {
        throw tooLarge(MAX_BODY_BYTES);
      }

      JsonNode json = Json.parse(bytes);
      if (json.isObject()) {
        return Parameters.of(json);
      }
    } catch (IOException e) {
      // The parser's message quotes the body, which may hold a password.
    }

    throw Refusal.badRequest("Cannot read the body: it is not one JSON object with unique keys.");
  }

  /** As the policy stood when the request came. */
  public Person person() {
    return person;
  }

  /** For a stream: as the policy now stands, and empty once the session or the user is gone. */
  public Optional<Person> personNow() {
    return personNow.get();
  }

  public Services services() {
    return services;
  }

  /** A session in which Trino applies the person's filters and masks. Do not close it. */
  public Trino trino() {
    if (trino == null) {
      Gate gate = services.gate();
      trino = Trino.connect(gate.trinoUrl(), gate.trinoProperties(person));
      closeAfter(trino::close);
    }

    return trino;
  }

  /** The value of a {@code {name}} in the route's path. */
  public String path(String name) {
    return context.pathParam(name);
  }

  /** The server has already refused any name that the route's description lacks. */
  public Parameters query() {
    return new Parameters(context.queryParamMap());
  }

  public Parameters body() {
    if (body == null) {
      body = bodyOf(context);
    }

    return body;
  }

  /** Saves a body of any type as a file in {@link #scratch}. */
  public Path upload(long maxBytes) throws IOException {
    Path file = Files.createTempFile(scratch(), "upload", "");
    try (OutputStream out = Files.newOutputStream(file)) {
      InputStream in = context.bodyInputStream();
      long size = 0;
      byte[] part = new byte[MAX_BODY_BYTES];
      for (int read = in.read(part); read >= 0; read = in.read(part)) {
        size += read;
        if (Math.max(size, context.req().getContentLengthLong()) > maxBytes) {
          throw tooLarge(maxBytes);
        }

        out.write(part, 0, read);
      }
    }

    return file;
  }

  /** Closes something once the reply is sent, or the request has failed. */
  public void closeAfter(Closeable resource) {
    resources.push(resource);
  }

  /** An empty folder, which is deleted once the reply is sent. */
  public Path scratch() throws IOException {
    if (scratch == null) {
      Path folder = Files.createTempDirectory(services.scratch(), "call");
      closeAfter(() -> delete(folder));
      scratch = folder;
    }

    return scratch;
  }

  /** Adds to the request's audit event, which has its path and query but not its body. */
  public void audit(String key, Object value) {
    details.put(key, value.toString());
  }

  public Map<String, String> audited() {
    return details;
  }

  @Override
  public void close() {
    for (Closeable resource : resources) {
      try {
        resource.close();
      } catch (IOException | RuntimeException e) {
        LoggerFactory.getLogger(Call.class).warn("Cannot clean up after a request", e);
      }
    }
  }

  private static Refusal tooLarge(long maxBytes) {
    return new Refusal(
        Refusal.Code.TOO_LARGE, "Cannot read a body of over " + maxBytes + " bytes.");
  }

  private static void delete(Path folder) throws IOException {
    try (Stream<Path> walk = Files.walk(folder)) {
      for (Path path : walk.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    }
  }
}
