package io.tapelake.http;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.time.Clock;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns requests into calls. No body is held before its token has been checked. */
final class Endpoint implements HttpHandler {
  private static final Pattern PATH = Pattern.compile("/v1/channels/([^/]*)(/events)?/?");
  private static final long DISCARDED_BYTES = 16L * Limits.BODY_BYTES;

  private final Tokens tokens;
  private final Senders senders;
  private final RequestThreads threads;
  private final Clock clock;

  Endpoint(Tokens tokens, Senders senders, RequestThreads threads, Clock clock) {
    this.tokens = tokens;
    this.senders = senders;
    this.threads = threads;
    this.clock = clock;
  }

  // After an exception the server closes the connection and forgets it.
  @Override
  public void handle(HttpExchange exchange) throws IOException {
    Reply reply;
    try {
      reply = answer(call(exchange));
    } catch (Refusal e) {
      reply = Reply.of(e);
    }

    send(exchange, reply);
    exchange.close();
  }

  private Reply answer(Call call) throws Refusal, InterruptedIOException {
    threads.stopClock();
    try {
      return senders.answer(call);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    } finally {
      threads.startClock();
    }
  }

  private Call call(HttpExchange exchange) throws Refusal, IOException {
    Headers headers = exchange.getRequestHeaders();
    Tokens.Grant grant = tokens.grant(headers.getFirst("Authorization"));
    if (grant == null) {
      exchange.getResponseHeaders().set("WWW-Authenticate", "Bearer");
      throw new Refusal(
          401, "unauthorized", "Cannot answer without a known token in Authorization: Bearer.");
    }

    Matcher path = PATH.matcher(Objects.toString(exchange.getRequestURI().getPath(), ""));
    if (!path.matches()) {
      throw new Refusal(
          404,
          "not_found",
          "Cannot find this path: there are /v1/channels/NAME and /v1/channels/NAME/events.");
    }

    ChannelName channel = ChannelName.parse(path.group(1));
    if (!grant.covers(channel)) {
      throw new Refusal(403, "forbidden", "Cannot use " + channel.name() + " with this token.");
    }

    String method = exchange.getRequestMethod();
    if (method.equals("GET")) {
      return new Call.Ask(channel);
    }

    if (!method.equals("POST") || path.group(2) == null) {
      exchange.getResponseHeaders().set("Allow", path.group(2) == null ? "GET" : "GET, POST");
      throw new Refusal(
          405,
          "bad_method",
          "Cannot use this method here: POST to /v1/channels/NAME/events, or GET.");
    }

    String query = Objects.toString(exchange.getRequestURI().getQuery(), "");
    if (!query.isEmpty() && !query.equals("gap=accept")) {
      throw new Refusal(400, "bad_query", "Cannot use this query: the only one is ?gap=accept.");
    }

    Format format = Format.of(headers.getFirst("Content-Type"));
    byte[] body = body(exchange);
    return new Call.Append(channel, format, body, !query.isEmpty(), Values.nanos(clock.instant()));
  }

  private static byte[] body(HttpExchange exchange) throws Refusal, IOException {
    Headers headers = exchange.getRequestHeaders();
    String encoding = headers.getFirst("Content-Encoding");
    if (encoding != null && !encoding.equalsIgnoreCase("identity")) {
      throw new Refusal(415, "unsupported_type", "Cannot read a compressed body.");
    }

    // The server has already refused a length that is no number.
    String length = headers.getFirst("Content-Length");
    if (length == null || Long.parseLong(length) <= Limits.BODY_BYTES) {
      byte[] body = exchange.getRequestBody().readNBytes(Limits.BODY_BYTES + 1);
      if (body.length <= Limits.BODY_BYTES) {
        return body;
      }
    }

    throw Refusal.tooLarge(Limits.BODY_BYTES + " bytes");
  }

  private static void send(HttpExchange exchange, Reply reply) throws IOException {
    Headers headers = exchange.getResponseHeaders();
    headers.set("Content-Type", "application/json");
    headers.set("Cache-Control", "no-store");
    if (reply.status() == 503) {
      headers.set("Retry-After", "1");
    }

    if (exchange.getRequestMethod().equals("HEAD")) {
      exchange.sendResponseHeaders(reply.status(), -1);
      return;
    }

    byte[] json = reply.json();
    exchange.sendResponseHeaders(reply.status(), json.length);
    exchange.getResponseBody().write(json);
    exchange.getResponseBody().flush();
    discard(exchange.getRequestBody());
  }

  // Closing a socket with unread bytes resets it, and a client still sending would miss the reply.
  private static void discard(InputStream rest) throws IOException {
    byte[] buffer = new byte[8192];
    long total = 0;
    for (int count = 0; count >= 0 && total < DISCARDED_BYTES; count = rest.read(buffer)) {
      total += count;
    }
  }
}
