package io.tapelake.catalog;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.rest.HTTPClient;
import org.apache.iceberg.rest.ParserContext;
import org.apache.iceberg.rest.RESTClient;
import org.apache.iceberg.rest.RESTRequest;
import org.apache.iceberg.rest.RESTResponse;
import org.apache.iceberg.rest.RESTUtil;
import org.apache.iceberg.rest.auth.AuthSession;
import org.apache.iceberg.rest.auth.OAuth2Util;
import org.apache.iceberg.rest.requests.CreateTableRequest;
import org.apache.iceberg.rest.requests.RegisterTableRequest;
import org.apache.iceberg.rest.responses.ErrorResponse;
import org.apache.iceberg.rest.responses.LoadTableResponse;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Iceberg's HTTP client with three additions. It tells a listener of each commit, and it does not
 * fetch a table that is unchanged. Iceberg's own use of ETags leaves out refreshes, and misses the
 * header as the JDK's server spells it.
 *
 * <p>It also renews a token that is refused, and asks again. Iceberg renews by a timer, which is
 * late after the machine has slept, and stops for good if the catalog is away when it is due.
 */
final class CatalogClient implements RESTClient {
  private static final Logger LOG = LoggerFactory.getLogger(CatalogClient.class);
  private static final Pattern TABLE_PATH =
      Pattern.compile(".*/namespaces/([^/]+)/(?:register|tables|tables/([^/]+))");

  private final RESTClient http;
  private final AuthSession session;
  private final CommitListener listener;
  private final KnownTables tables;

  private CatalogClient(
      RESTClient http, AuthSession session, CommitListener listener, KnownTables tables) {
    this.http = http;
    this.session = session;
    this.listener = listener;
    this.tables = tables;
  }

  static RESTClient of(Map<String, String> properties, CommitListener listener) {
    return new CatalogClient(
        HTTPClient.builder(properties)
            .uri(properties.get(CatalogProperties.URI))
            .withHeaders(RESTUtil.configHeaders(properties))
            .build(),
        AuthSession.EMPTY,
        listener,
        KnownTables.of(properties));
  }

  @Override
  public RESTClient withAuthSession(AuthSession session) {
    return new CatalogClient(http.withAuthSession(session), session, listener, tables);
  }

  @Override
  public <T extends RESTResponse> T get(
      String path,
      Map<String, String> query,
      Class<T> type,
      Map<String, String> headers,
      Consumer<ErrorResponse> errors) {
    return get(path, query, type, headers, errors, answered -> {});
  }

  @Override
  public <T extends RESTResponse> T get(
      String path,
      Map<String, String> query,
      Class<T> type,
      Map<String, String> headers,
      Consumer<ErrorResponse> errors,
      Consumer<Map<String, String>> responseHeaders) {
    if (type != LoadTableResponse.class || headers.containsKey(CatalogHandler.IF_NONE_MATCH)) {
      return renewing(() -> http.get(path, query, type, headers, errors, responseHeaders));
    }

    String key = key(path, query);
    KnownTables.Known known = tables.find(key);
    Map<String, String> asked = new HashMap<>(headers);
    if (known != null) {
      asked.put(CatalogHandler.IF_NONE_MATCH, known.tag());
    }

    Map<String, String> answered = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    T response =
        renewing(
            () ->
                http.get(
                    path, query, type, asked, errors, responseHeaders.andThen(answered::putAll)));
    if (response == null && known != null) {
      return type.cast(known.response());
    }

    tables.loaded(key, answered.get(CatalogHandler.ETAG), (LoadTableResponse) response);
    return response;
  }

  @Override
  public <T extends RESTResponse> T get(
      String path,
      Map<String, String> query,
      Class<T> type,
      Map<String, String> headers,
      Consumer<ErrorResponse> errors,
      ParserContext parser) {
    return renewing(() -> http.get(path, query, type, headers, errors, parser));
  }

  @Override
  public <T extends RESTResponse> T post(
      String path,
      RESTRequest body,
      Class<T> type,
      Map<String, String> headers,
      Consumer<ErrorResponse> errors) {
    return post(path, body, type, headers, errors, answered -> {});
  }

  @Override
  public <T extends RESTResponse> T post(
      String path,
      RESTRequest body,
      Class<T> type,
      Map<String, String> headers,
      Consumer<ErrorResponse> errors,
      Consumer<Map<String, String>> responseHeaders) {
    Map<String, String> answered = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    Consumer<Map<String, String>> both = responseHeaders.andThen(answered::putAll);
    T response = renewing(() -> http.post(path, body, type, headers, errors, both));
    // A staged creation has no metadata file yet.
    if (response instanceof LoadTableResponse table && table.metadataLocation() != null) {
      tables.committed(key(path, Map.of()), answered.get(CatalogHandler.ETAG), table);
      announce(path, body, table);
    }

    return response;
  }

  @Override
  public <T extends RESTResponse> T post(
      String path,
      RESTRequest body,
      Class<T> type,
      Map<String, String> headers,
      Consumer<ErrorResponse> errors,
      Consumer<Map<String, String>> responseHeaders,
      ParserContext parser) {
    return renewing(() -> http.post(path, body, type, headers, errors, responseHeaders, parser));
  }

  @Override
  public <T extends RESTResponse> T postForm(
      String path,
      Map<String, String> form,
      Class<T> type,
      Map<String, String> headers,
      Consumer<ErrorResponse> errors) {
    return http.postForm(path, form, type, headers, errors);
  }

  @Override
  public void head(String path, Map<String, String> headers, Consumer<ErrorResponse> errors) {
    renewing(
        () -> {
          http.head(path, headers, errors);
          return true;
        });
  }

  @Override
  public <T extends RESTResponse> T delete(
      String path, Class<T> type, Map<String, String> headers, Consumer<ErrorResponse> errors) {
    return renewing(() -> http.delete(path, type, headers, errors));
  }

  @Override
  public <T extends RESTResponse> T delete(
      String path,
      Map<String, String> query,
      Class<T> type,
      Map<String, String> headers,
      Consumer<ErrorResponse> errors) {
    return renewing(() -> http.delete(path, query, type, headers, errors));
  }

  @Override
  public void close() throws IOException {
    http.close();
  }

  /** A request that was refused for its token has changed nothing, so even a commit may repeat. */
  private <T> T renewing(Supplier<T> request) {
    if (!(session instanceof OAuth2Util.AuthSession oauth) || oauth.credential() == null) {
      return request.get();
    }

    String token = oauth.token();
    try {
      return request.get();
    } catch (NotAuthorizedException e) {
      synchronized (oauth) {
        if (Objects.equals(token, oauth.token())
            && oauth.refresh(http.withAuthSession(AuthSession.EMPTY)) == null) {
          throw e;
        }
      }

      return request.get();
    }
  }

  // To the protocol, no parameter and snapshots=all are the same request.
  private static String key(String path, Map<String, String> query) {
    return path + " " + query.getOrDefault("snapshots", "all");
  }

  private void announce(String path, RESTRequest body, LoadTableResponse table) {
    try {
      Matcher parts = TABLE_PATH.matcher(path);
      if (parts.matches()) {
        listener.committed(
            TableIdentifier.of(RESTUtil.decodeNamespace(parts.group(1), "%1F"), name(parts, body)),
            table.tableMetadata());
      }
    } catch (RuntimeException e) {
      LOG.warn("Cannot record {}, which is committed: {}", table.metadataLocation(), e.toString());
    }
  }

  private static String name(Matcher path, RESTRequest body) {
    if (body instanceof CreateTableRequest creation) {
      return creation.name();
    }

    return body instanceof RegisterTableRequest registration
        ? registration.name()
        : RESTUtil.decodeString(path.group(2));
  }
}
