package io.tapelake.queries.tca;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A simulated day's costs by the definitions of docs/tca.md, from the raw ITCH and FIX bytes. It
 * uses nothing but the JDK: its own parsers and book, and floating point.
 */
final class Reckoning {
  private static final ZoneId NEW_YORK = ZoneId.of("America/New_York");
  private static final long SECOND = 1_000_000_000;
  private static final Map<String, Long> HORIZONS =
      Map.of(
          "100ms",
          SECOND / 10,
          "1s",
          SECOND,
          "5s",
          5 * SECOND,
          "1m",
          60 * SECOND,
          "5m",
          300 * SECOND);

  private record Resting(String symbol, boolean buys, double price, int shares) {}

  private record Trade(
      String venue, String symbol, long time, long match, double price, long shares) {}

  private record Top(double bid, double ask) {}

  /** By venue and symbol. */
  private final Map<String, TreeMap<Long, Top>> tops = new HashMap<>();

  private final List<Trade> trades = new ArrayList<>();
  private final long midnight;
  private final long close;

  /**
   * The sums for each row of the three reports. A ratio's divisor is under its name and a slash.
   */
  private final Map<String, Map<String, Double>> sums = new HashMap<>();

  Reckoning(LocalDate date, byte[] demo, byte[] demb, byte[] fix) {
    this.midnight = date.atStartOfDay(NEW_YORK).toEpochSecond() * SECOND;
    this.close = midnight + 16 * 3600 * SECOND;
    replay("DEMO", ByteBuffer.wrap(demo));
    replay("DEMB", ByteBuffer.wrap(demb));
    Map<String, List<Map<String, String>>> chains = chains(new String(fix, ISO_8859_1));
    Map<String, List<List<Map<String, String>>>> children = new HashMap<>();
    chains.forEach(
        (id, chain) -> {
          List<Map<String, String>> named = chains.get(chain.get(0).get("526"));
          boolean isChild = named != null && named.get(0).get("1").equals(chain.get(0).get("1"));
          String parent = isChild ? chain.get(0).get("526") : id;
          List<List<Map<String, String>>> family =
              children.computeIfAbsent(parent, key -> new ArrayList<>());
          if (isChild) {
            family.add(chain);
          }
        });
    children.forEach((id, family) -> judge(id, chains.get(id), family));
  }

  /** The names of the rows of one report: {@code order}, {@code venue} or {@code algo}. */
  List<String> rows(String report) {
    return sums.keySet().stream()
        .filter(key -> key.startsWith(report + " "))
        .map(key -> key.substring(report.length() + 1))
        .toList();
  }

  /** Null where there is no value. */
  Double value(String report, String row, String measure) {
    Map<String, Double> sum = sums.get(report + " " + row);
    return sum.containsKey(measure)
        ? sum.get(measure) / sum.getOrDefault(measure + "/", 1.0)
        : null;
  }

  private void replay(String venue, ByteBuffer feed) {
    Map<Long, Resting> book = new HashMap<>();
    Map<Short, String> symbols = new HashMap<>();
    while (feed.hasRemaining()) {
      byte[] bytes = new byte[feed.getShort()];
      feed.get(bytes);
      ByteBuffer m = ByteBuffer.wrap(bytes);
      long time = midnight + (m.getLong(3) & 0xFFFF_FFFF_FFFFL);
      String symbol = symbols.get(m.getShort(1));
      switch (bytes[0]) {
        case 'R' ->
            symbols.put(
                m.getShort(1), new String(bytes, 11, 8, ISO_8859_1).strip().replace(' ', '.'));
        case 'A', 'F' ->
            book.put(
                m.getLong(11),
                new Resting(symbol, bytes[19] == 'B', m.getInt(32) / 1e4, m.getInt(20)));
        case 'D' -> book.remove(m.getLong(11));
        case 'U' ->
            book.put(
                m.getLong(19),
                new Resting(
                    symbol, book.remove(m.getLong(11)).buys(), m.getInt(31) / 1e4, m.getInt(27)));
        case 'X', 'E', 'C' -> {
          Resting order = book.remove(m.getLong(11));
          int shares = m.getInt(19);
          if (shares < order.shares()) {
            book.put(
                m.getLong(11),
                new Resting(symbol, order.buys(), order.price(), order.shares() - shares));
          }

          if (bytes[0] == 'E' || (bytes[0] == 'C' && bytes[31] == 'Y')) {
            double price = bytes[0] == 'E' ? order.price() : m.getInt(32) / 1e4;
            trades.add(new Trade(venue, symbol, time, m.getLong(23), price, shares));
          }
        }
        case 'P' ->
            trades.add(
                new Trade(venue, symbol, time, m.getLong(36), m.getInt(32) / 1e4, m.getInt(20)));
        case 'Q' ->
            trades.add(
                new Trade(venue, symbol, time, m.getLong(31), m.getInt(27) / 1e4, m.getLong(11)));
        case 'B' ->
            trades.removeIf(trade -> trade.venue().equals(venue) && trade.match() == m.getLong(11));
        default -> {}
      }

      double bid = Double.NEGATIVE_INFINITY;
      double ask = Double.POSITIVE_INFINITY;
      for (Resting order : book.values()) {
        if (order.symbol().equals(symbol)) {
          bid = order.buys() ? Math.max(bid, order.price()) : bid;
          ask = order.buys() ? ask : Math.min(ask, order.price());
        }
      }

      tops.computeIfAbsent(venue + symbol, key -> new TreeMap<>()).put(time, new Top(bid, ask));
    }
  }

  /** Each order's reports, by its first ClOrdID. */
  private static Map<String, List<Map<String, String>>> chains(String log) {
    Map<String, List<Map<String, String>>> chains = new HashMap<>();
    Map<String, String> firstIds = new HashMap<>();
    for (String line : log.lines().filter(text -> text.contains("\u000135=8")).toList()) {
      Map<String, String> report = new HashMap<>();
      for (String field : line.split("\u0001", -1)) {
        int equals = field.indexOf('=');
        if (equals > 0) {
          report.put(field.substring(0, equals), field.substring(equals + 1));
        }
      }

      String id = report.get("11");
      firstIds.putIfAbsent(id, firstIds.getOrDefault(report.get("41"), id));
      chains.computeIfAbsent(firstIds.get(id), key -> new ArrayList<>()).add(report);
    }

    return chains;
  }

  private void judge(
      String id, List<Map<String, String>> parent, List<List<Map<String, String>>> children) {
    Map<String, String> first = parent.get(0);
    String symbol = first.get("55");
    int s = first.get("54").equals("1") ? 1 : -1;
    List<List<Map<String, String>>> worked = children.isEmpty() ? List.of(parent) : children;
    long arrival = time(first.get("60"));
    long end = Math.min(close, worked.stream().mapToLong(this::end).reduce(end(parent), Math::max));
    List<Map<String, String>> reports = worked.stream().flatMap(List::stream).toList();
    List<String> busted = reports.stream().filter(r -> is(r, "H")).map(r -> r.get("19")).toList();
    List<Map<String, String>> fills =
        reports.stream().filter(r -> is(r, "F") && !busted.contains(r.get("17"))).toList();
    long last = fills.stream().mapToLong(fill -> time(fill.get("60"))).reduce(end, Math::max);
    List<Trade> market =
        trades.stream()
            .filter(t -> t.symbol().equals(symbol) && t.time() >= arrival && t.time() <= last)
            .toList();
    double volume = market.stream().mapToDouble(Trade::shares).sum();
    double vwap = market.stream().mapToDouble(t -> t.price() * t.shares()).sum() / volume;
    double a = mid(symbol, arrival - 1);
    String algo = "algo " + (first.containsKey("2376") ? first.get("448") : "");
    if (algo.equals("algo ")) {
      algo +=
          reports.stream()
              .filter(r -> r.containsKey("2376"))
              .map(r -> r.get("448"))
              .findFirst()
              .orElse("");
    }

    List<String> whole = List.of("order " + id, algo);
    for (List<Map<String, String>> chain : worked) {
      List<String> rows =
          List.of("order " + id, algo, "venue " + chain.get(0).getOrDefault("100", ""));
      add(rows, "child_orders", 1);
      add(rows, "child_replaces", (double) chain.stream().filter(r -> is(r, "5")).count());
      add(rows, "filled_quantity", 0);
      ratio(rows, "child_size", size(chain), 1);
      ratio(
          rows,
          "child_cancel_rate",
          chain.stream().anyMatch(r -> is(r, "4") || is(r, "C")) ? 1 : 0,
          1);
    }

    double q = 0;
    double paid = 0;
    for (Map<String, String> fill : fills) {
      List<String> rows = List.of("order " + id, algo, "venue " + fill.get("30"));
      double n = Double.parseDouble(fill.get("32"));
      double p = Double.parseDouble(fill.get("31"));
      long t = time(fill.get("60"));
      double m = fill.get("851").equals("4") ? Double.NaN : mid(symbol, t - 1);
      double later = after(symbol, t + 300 * SECOND);
      q += n;
      paid += n * p;
      add(rows, "filled_quantity", n);
      ratio(rows, "arrival_slippage_bps", 1e4 * s * n * (p - a), n * a);
      ratio(rows, "vwap_slippage_bps", 1e4 * s * n * (p - vwap), n * vwap);
      ratio(rows, "effective_spread_bps", 2e4 * s * n * (p - m), n * m);
      ratio(rows, "realised_spread_bps", 2e4 * s * n * (p - later), n * m);
      ratio(rows, "price_impact_bps", 2e4 * s * n * (later - m), n * m);
      HORIZONS.forEach(
          (name, h) ->
              ratio(
                  rows,
                  "markout_" + name + "_bps",
                  1e4 * s * n * (after(symbol, t + h) - p),
                  n * p));
    }

    double ordered = size(parent);
    double received =
        first.containsKey("769") ? mid(symbol, time(first.get("769")) - 1) : Double.NaN;
    double d = Double.isNaN(received) ? a : received;
    double missed = q < ordered ? s * (ordered - q) * (mid(symbol, end - 1) - d) : 0;
    double shortfall = s * (paid - q * d) + missed + (q > 0 ? 0 * a : 0);
    ratio(whole, "fill_rate", q, ordered);
    ratio(whole, "participation", q, volume);
    add(whole, "shortfall", shortfall);
    add(whole, "opportunity_cost", missed + 0 * shortfall);
    ratio(whole, "shortfall_bps", 1e4 * shortfall, ordered * d);
  }

  private long end(List<Map<String, String>> chain) {
    return chain.stream()
        .filter(r -> r.get("151").equals("0"))
        .mapToLong(r -> time(r.get("60")))
        .findFirst()
        .orElse(close);
  }

  private static double size(List<Map<String, String>> chain) {
    return Double.parseDouble(chain.get(chain.size() - 1).get("38"));
  }

  private double after(String symbol, long time) {
    return time > close ? Double.NaN : mid(symbol, time);
  }

  /** NaN, which spoils whatever is made from it, for a book that is one-sided or crossed. */
  private double mid(String symbol, long time) {
    double bid = Double.NEGATIVE_INFINITY;
    double ask = Double.POSITIVE_INFINITY;
    for (String venue : List.of("DEMO", "DEMB")) {
      Map.Entry<Long, Top> top =
          tops.getOrDefault(venue + symbol, new TreeMap<>()).floorEntry(time);
      if (top != null) {
        bid = Math.max(bid, top.getValue().bid());
        ask = Math.min(ask, top.getValue().ask());
      }
    }

    return Double.isFinite(bid + ask) && bid <= ask ? (bid + ask) / 2 : Double.NaN;
  }

  private void ratio(List<String> rows, String measure, double amount, double divisor) {
    if (!Double.isNaN(amount + divisor) && divisor != 0) {
      add(rows, measure, amount);
      add(rows, measure + "/", divisor);
    }
  }

  private void add(List<String> rows, String measure, double amount) {
    if (!Double.isNaN(amount)) {
      rows.forEach(
          row ->
              sums.computeIfAbsent(row, key -> new HashMap<>())
                  .merge(measure, amount, Double::sum));
    }
  }

  private static boolean is(Map<String, String> report, String execType) {
    return report.get("150").equals(execType);
  }

  private static long time(String text) {
    LocalDateTime time =
        LocalDateTime.parse(text, DateTimeFormatter.ofPattern("uuuuMMdd-HH:mm:ss.SSSSSSSSS"));
    return time.toLocalDate().toEpochDay() * 86_400 * SECOND + time.toLocalTime().toNanoOfDay();
  }
}
