package io.tapelake.catalog;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NamespaceNotEmptyException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NoSuchViewException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.exceptions.UnprocessableEntityException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.rest.RESTResponse;
import org.apache.iceberg.rest.responses.ErrorResponse;
import org.apache.iceberg.rest.responses.LoadTableResponse;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The catalog's HTTP side: who is calling, how much they may send, and what a failure is called.
 */
final class CatalogHandler implements HttpHandler {
  static final String TOKEN_PATH = "/v1/oauth/tokens";
  static final String ETAG = "ETag";
  static final String IF_NONE_MATCH = "If-None-Match";
  static final int LARGEST_REQUEST_BYTES = 16 * 1024 * 1024;

  // Anyone may call the token endpoint, so it holds far less in memory.
  private static final int LARGEST_TOKEN_REQUEST_BYTES = 16 * 1024;
  private static final Logger LOG = LoggerFactory.getLogger(CatalogHandler.class);

  // A client deletes a commit's files on a 4xx. Whatever is not listed is a 500: state unknown.
  private static final Map<Class<? extends RuntimeException>, Integer> STATUSES =
      Map.ofEntries(
          Map.entry(BadRequestException.class, 400),
          Map.entry(IllegalArgumentException.class, 400),
          Map.entry(ValidationException.class, 400),
          Map.entry(NotAuthorizedException.class, 401),
          Map.entry(ForbiddenException.class, 403),
          Map.entry(NoSuchNamespaceException.class, 404),
          Map.entry(NoSuchTableException.class, 404),
          Map.entry(NoSuchViewException.class, 404),
          Map.entry(UnsupportedOperationException.class, 406),
          Map.entry(AlreadyExistsException.class, 409),
          Map.entry(CommitFailedException.class, 409),
          Map.entry(NamespaceNotEmptyException.class, 409),
          Map.entry(RequestTooLargeException.class, 413),
          Map.entry(UnprocessableEntityException.class, 422));

  private final Tokens tokens;
  private final Routes routes;
  private final TableTags tags;
  private final Guard guard;

  CatalogHandler(Tokens tokens, Routes routes, TableTags tags, Guard guard) {
    this.tokens = tokens;
    this.routes = routes;
    this.tags = tags;
    this.guard = guard;
  }

  @Override
  public void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      String authorization =
          Objects.toString(exchange.getRequestHeaders().getFirst("Authorization"), "");
      if (exchange.getRequestURI().getRawPath().equals(TOKEN_PATH)) {
        serveToken(exchange, authorization);
      } else {
        serveCatalog(exchange, authorization);
      }
    }
  }

  private void serveToken(HttpExchange exchange, String authorization) throws IOException {
    exchange.getResponseHeaders().set("Cache-Control", "no-store");
    try {
      Request request = read(exchange, LARGEST_TOKEN_REQUEST_BYTES);
      send(exchange, 200, tokens.grant(request.form(), authorization));
    } catch (RuntimeException e) {
      if (e instanceof Tokens.Refused refused) {
        guard.report(exchange, refused);
      }

      int status = statusOf(exchange, e);
      String error = status == 401 ? "invalid_client" : "invalid_request";
      send(exchange, status, Map.of("error", error, "error_description", messageOf(e)));
    }
  }

  private void serveCatalog(HttpExchange exchange, String authorization) throws IOException {
    Optional<RESTResponse> response;
    try {
      String client = tokens.authenticate(authorization);
      Request request = read(exchange, LARGEST_REQUEST_BYTES);
      guard.check(exchange, client, request);
      String known = exchange.getRequestHeaders().getFirst(IF_NONE_MATCH);
      if (known != null && TableTags.isLoad(request) && tags.isCurrent(request, known)) {
        exchange.getResponseHeaders().set(ETAG, known);
        exchange.sendResponseHeaders(304, -1);
        return;
      }

      response = routes.serve(request);
      if (TableTags.isTagged(request) && response.orElse(null) instanceof LoadTableResponse table) {
        exchange.getResponseHeaders().set(ETAG, TableTags.of(request, table.metadataLocation()));
      }
    } catch (RuntimeException e) {
      // `status` asks for the configuration with no token, to see whether the server answers.
      boolean isProbe =
          authorization.isEmpty() && exchange.getRequestURI().getRawPath().equals("/v1/config");
      if (e instanceof Tokens.Refused refused && !isProbe) {
        guard.report(exchange, refused);
      }

      int status = statusOf(exchange, e);
      send(
          exchange,
          status,
          ErrorResponse.builder()
              .responseCode(status)
              .withType(status == 401 ? "NotAuthorizedException" : e.getClass().getSimpleName())
              .withMessage(messageOf(e))
              .build());
      return;
    }

    if (response.isPresent()) {
      send(exchange, 200, response.get());
    } else {
      exchange.sendResponseHeaders(204, -1);
    }
  }

  private static Request read(HttpExchange exchange, int limit) throws IOException {
    String declared = exchange.getRequestHeaders().getFirst("Content-Length");
    if (declared == null || Long.parseLong(declared) <= limit) {
      byte[] body = exchange.getRequestBody().readNBytes(limit + 1);
      if (body.length <= limit) {
        return new Request(exchange, body);
      }
    }

    throw new RequestTooLargeException(limit);
  }

  private static int statusOf(HttpExchange exchange, RuntimeException failure) {
    if (failure instanceof NotFoundException && exchange.getRequestMethod().equals("GET")) {
      return 404;
    }

    for (Map.Entry<Class<? extends RuntimeException>, Integer> entry : STATUSES.entrySet()) {
      if (entry.getKey().isInstance(failure)) {
        return entry.getValue();
      }
    }

    LOG.error(
        "Cannot serve {} {}",
        exchange.getRequestMethod(),
        exchange.getRequestURI().getRawPath(),
        failure);
    return 500;
  }

  private static String messageOf(RuntimeException failure) {
    return Objects.toString(failure.getMessage(), failure.toString());
  }

  private static void send(HttpExchange exchange, int status, Object body) throws IOException {
    if (exchange.getRequestMethod().equals("HEAD")) {
      exchange.sendResponseHeaders(status, -1);
      return;
    }

    byte[] bytes = Request.JSON.writeValueAsBytes(body);
    exchange.getResponseHeaders().set("Content-Type", "application/json");
    exchange.sendResponseHeaders(status, bytes.length);
    exchange.getResponseBody().write(bytes);
  }

  private static final class RequestTooLargeException extends RuntimeException {
    RequestTooLargeException(int limit) {
      super("Cannot accept a request of more than " + limit + " bytes");
    }
  }
}
