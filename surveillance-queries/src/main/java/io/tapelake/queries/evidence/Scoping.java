package io.tapelake.queries.evidence;

import static io.tapelake.queries.Sql.literal;
import static io.tapelake.queries.evidence.Selection.literals;

import com.fasterxml.jackson.databind.JsonNode;
import io.tapelake.detection.Alert;
import io.tapelake.events.TapelakeException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Decides what belongs in a pack. The manifest records the outcome, so later releases are free to
 * decide otherwise.
 */
final class Scoping {
  private static final int MAX_ORDERS = 10_000;
  private static final Pattern OWNER_KEY = Pattern.compile("(?s)account\\.(.*)\\.owner");

  /** A narrower window may succeed. */
  static final class TooMuch extends TapelakeException {
    TooMuch(String message) {
      super(message);
    }
  }

  private final RowSource source;
  private final Map<String, Pin> pins;
  private final UnaryOperator<String> pinViews;
  private final PackRequest request;

  /** Takes a way to make a query of the reference data read the pinned commits. */
  Scoping(
      RowSource source,
      Map<String, Pin> pins,
      UnaryOperator<String> pinViews,
      PackRequest request) {
    this.source = source;
    this.pins = pins;
    this.pinViews = pinViews;
    this.request = request;
  }

  Exhibit exhibit(String folder, Alert alert) {
    long margin = request.margin().toNanos();
    long fromNs = Math.max(alert.startNs() - margin, request.fromNs());
    long toNs = Math.min(alert.endNs() + margin, request.toNs());
    if (toNs < fromNs) {
      throw refusal(alert, "it lies outside the times that were given");
    }

    Map<String, String> owners = owners(alert);
    Set<String> symbols = new TreeSet<>(Set.of(alert.symbol()));
    List<JsonNode> orders = orders(alert, symbols, owners.keySet(), fromNs, toNs);
    // The rules saw the symbol by the aliases of their day, and the rows may have another.
    if (symbols.addAll(values(orders, "symbols"))) {
      orders = orders(alert, symbols, owners.keySet(), fromNs, toNs);
    }

    Set<JsonNode> chosen = new HashSet<>();
    orders.stream().filter(row -> row.path("named").asBoolean()).forEach(chosen::add);
    chosen.addAll(linked(orders, "parents", values(chosen, "names")));
    // An OUCH session names no account, and has its own id for each order.
    chosen.addAll(linked(orders, "venue_ids", values(chosen, "venue_ids")));
    List<String> ids = chosen.stream().map(row -> Json.text(row, "order_id")).sorted().toList();
    if (ids.size() > MAX_ORDERS || orders.size() > RowSource.MAX_ROWS) {
      throw tooMuch(alert, Words.count(MAX_ORDERS, "order"));
    }

    return new Exhibit(
        folder,
        alert.alertId(),
        alert.tradingDate(),
        List.copyOf(symbols),
        fromNs,
        toNs,
        ids,
        owners);
  }

  /** The days under which {@code reconcile} counts the channels of these rows. */
  Map<String, List<LocalDate>> channels(Map<String, Set<Long>> publishTimes) {
    StringBuilder wanted = new StringBuilder("false");
    publishTimes.forEach(
        (channel, times) ->
            wanted.append(
                " OR channel = %s AND contains(%s, publish_ns)"
                    .formatted(
                        literal(channel),
                        "CAST(" + literal(List.copyOf(times)) + " AS array(bigint))")));
    Map<String, List<LocalDate>> channels = new TreeMap<>();
    for (JsonNode row :
        query(
            "receipts",
            "SELECT DISTINCT channel, %s AS day FROM known WHERE %s ORDER BY 1, 2"
                .formatted(Selections.RECEIPT_DAY, wanted))) {
      channels
          .computeIfAbsent(Json.text(row, "channel"), unused -> new ArrayList<>())
          .add(LocalDate.parse(Json.text(row, "day")));
    }

    return channels;
  }

  static TapelakeException tooMuch(Alert alert, String limit) {
    String why = "it takes over " + limit + ". Narrow it with --margin, --from and --to";
    return new TooMuch("Cannot pack alert " + alert.alertId() + ": " + why + ".");
  }

  private Map<String, String> owners(Alert alert) {
    Set<String> names = new TreeSet<>(alert.counterparties());
    names.add(alert.owner());

    // An account that the reference data gives no owner is its own.
    Map<String, String> owners = new TreeMap<>();
    names.forEach(name -> owners.put(name, name));
    String sql =
        """
        SELECT account, IF(account_type = 'OMNIBUS', NULL, coalesce(owner, account)) AS owner
        FROM accounts
        WHERE (owner IN (%1$s) OR account IN (%1$s)) AND %2$s BETWEEN valid_from AND valid_to
        ORDER BY account"""
            .formatted(literals(names), literal(alert.tradingDate()));
    for (JsonNode row : source.rows(pinViews.apply(sql))) {
      owners.put(Json.text(row, "account"), Json.text(row, "owner"));
    }

    // What the rule went by has the last word.
    alert
        .reference()
        .forEach(
            (key, owner) -> {
              Matcher account = OWNER_KEY.matcher(key);
              if (account.matches()) {
                owners.put(account.group(1), owner);
              }
            });
    owners.values().retainAll(names);
    return owners;
  }

  /** The cited orders, and those of the window that are slices or have these accounts or none. */
  private List<JsonNode> orders(
      Alert alert, Set<String> symbols, Set<String> accounts, long fromNs, long toNs) {
    Set<String> cited = new TreeSet<>();
    alert.events().forEach(event -> cited.add(event.orderId()));
    return query(
        "orders",
        """
        SELECT order_id, order_id IN (%1$s) OR bool_or(account IN (%2$s)) AS named,
          array_agg(DISTINCT symbol) FILTER (WHERE symbol IS NOT NULL) AS symbols,
          array_agg(DISTINCT venue || ' ' || venue_order_id)
            FILTER (WHERE venue IS NOT NULL AND regexp_like(venue_order_id, '[1-9]')) AS venue_ids,
          array_agg(DISTINCT holder || coalesce(client_order_id, order_id)) || array_agg(DISTINCT holder || order_id) AS names,
          array_agg(DISTINCT holder || parent) FILTER (WHERE parent IS NOT NULL) AS parents
        FROM (
          SELECT *, coalesce(account, '') || ' ' AS holder,
            coalesce(parent_order_id, element_at(extra, '526')) AS parent
          FROM known)
        WHERE %3$s AND order_id IS NOT NULL
          AND (order_id IN (%1$s) OR symbol IN (%4$s) AND trading_date <= %5$s)
        GROUP BY order_id
        HAVING order_id IN (%1$s)
          OR (count(parent) > 0 OR coalesce(bool_or(account IN (%2$s)), true))
          AND (max(trading_date) = %5$s
            OR bool_or(time_in_force IN ('GTC', 'GTD')))
          AND min(ts_ns) <= %7$s AND (max(ts_ns) >= %6$s
            OR NOT bool_or(event_type IN ('CANCEL', 'EXPIRE', 'REJECT', 'DONE_FOR_DAY')
              OR event_type = 'FILL' AND coalesce(leaves_quantity, 0) = 0))
        ORDER BY order_id"""
            .formatted(
                literals(cited),
                literals(accounts),
                Selections.days(alert.tradingDate(), 7, 7),
                literals(symbols),
                literal(alert.tradingDate()),
                fromNs,
                toNs));
  }

  private List<JsonNode> query(String table, String sql) {
    return source.pinned(new Selection(table, table, List.of(), sql), pins);
  }

  private static List<JsonNode> linked(List<JsonNode> rows, String column, Set<String> wanted) {
    return rows.stream()
        .filter(row -> Json.texts(row.path(column)).stream().anyMatch(wanted::contains))
        .toList();
  }

  private static Set<String> values(Collection<JsonNode> rows, String column) {
    return rows.stream()
        .flatMap(row -> Json.texts(row.path(column)).stream())
        .collect(Collectors.toSet());
  }

  private static TapelakeException refusal(Alert alert, String why) {
    return new TapelakeException("Cannot pack alert " + alert.alertId() + ": " + why + ".");
  }
}
