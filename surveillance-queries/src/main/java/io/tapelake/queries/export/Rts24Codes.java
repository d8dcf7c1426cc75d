package io.tapelake.queries.export;

import static io.tapelake.queries.export.Tally.NOT_APPLICABLE;
import static java.util.Objects.requireNonNullElse;

import io.tapelake.events.Column;
import io.tapelake.queries.day.Order;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The values of RTS 24's fields that follow from an event alone. Null means not known. */
final class Rts24Codes {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSS'Z'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);
  private static final Set<String> PER_UNIT = Set.of("CS", "PS", "ETF", "FUT", "OPT", "WAR");
  private static final Set<String> STOPS = Set.of("STOP", "STOP_LIMIT", "MARKET_IF_TOUCHED");
  private static final Set<String> AUCTIONS = Set.of("AT_OPEN", "AT_CLOSE", "AT_CROSSING");

  private Rts24Codes() {}

  static @Nullable String eventCode(Occurrence event) {
    return switch (event.type()) {
      case "NEW" -> "NEWO";
      case "TRIGGERED" -> "TRIG";
      case "REJECT" -> "REMO";
      case "EXPIRE" -> "EXPI";
      case "REPLACE" -> byInitiator(event, "REME", "REMA");
      case "CANCEL" -> byInitiator(event, "CAME", "CAMO");
      case "SUSPENDED" -> byInitiator(event, "CHME", "CHMO");
      // A renewal only repeats an order that has lived overnight.
      case "RESTATED" ->
          "1".equals(event.extra("378")) || event.code(Column.CANCEL_REASON).equals("RENEWAL")
              ? NOT_APPLICABLE
              : byInitiator(event, "REME", "REMA");
      case "FILL" -> fillCode(event);
      default -> NOT_APPLICABLE;
    };
  }

  private static @Nullable String byInitiator(Occurrence event, String member, String venue) {
    return Map.of("CLIENT", member, "VENUE", venue).get(event.code(Column.INITIATOR));
  }

  private static @Nullable String fillCode(Occurrence event) {
    BigDecimal leaves = event.decimal(Column.LEAVES_QUANTITY);
    return switch (event.code(Column.ORDER_STATUS)) {
      case "FILLED" -> "FILL";
      case "PARTIALLY_FILLED" -> "PARF";
      default -> leaves == null ? null : leaves.signum() == 0 ? "FILL" : "PARF";
    };
  }

  static @Nullable String capacity(Occurrence event) {
    return switch (requireNonNullElse(event.ofOrder(Column.CAPACITY), "")) {
      case "PRINCIPAL", "PROPRIETARY" -> "DEAL";
      case "RISKLESS_PRINCIPAL" -> "MTCH";
      case "AGENCY", "AGENT_FOR_MEMBER", "INDIVIDUAL" -> "AOTC";
      default -> null;
    };
  }

  /** A party that orders of some capacities do not have. */
  static @Nullable String party(@Nullable String id, Occurrence event, String... lacking) {
    return id == null && Arrays.asList(lacking).contains(capacity(event)) ? NOT_APPLICABLE : id;
  }

  static @Nullable String validity(Occurrence event) {
    return switch (event.code(Column.TIME_IN_FORCE)) {
      case "DAY", "AT_OPEN", "AT_CLOSE" -> "DAVY";
      case "GTC" -> "GTCV";
      case "IOC" -> "IOCV";
      case "FOK" -> "FOKV";
      case "GTD" ->
          event.expireTime() != null ? "GTSV" : event.expireDate() != null ? "GTDV" : null;
      default -> null;
    };
  }

  static @Nullable String restriction(Occurrence event) {
    String validity = event.code(Column.TIME_IN_FORCE);
    if (AUCTIONS.contains(validity) || event.code(Column.ORDER_TYPE).endsWith("ON_CLOSE")) {
      return "VFAR";
    }

    return validity.isEmpty() ? null : NOT_APPLICABLE;
  }

  static @Nullable String validUntil(Occurrence event) {
    return Set.of("IOC", "FOK").contains(event.code(Column.TIME_IN_FORCE))
        ? NOT_APPLICABLE
        : time(event.expireTime());
  }

  static @Nullable LocalDate receiptDate(Occurrence event) {
    Order order = event.order();
    Instant received = Occurrence.instant(order.isNew() ? order.startNs() : order.receivedNs());
    return received == null ? null : LocalDate.ofInstant(received, ZoneOffset.UTC);
  }

  static @Nullable String classification(Occurrence event) {
    if (isStop(event)) {
      return "STOP";
    }

    return event.text(Column.ORDER_TYPE) == null ? null : "LMTO";
  }

  static @Nullable String priceNotation(Occurrence event) {
    return isPerUnit(event)
        ? "MONE"
        : Map.of("1", "PERC", "2", "MONE", "9", "YIEL")
            .get(requireNonNullElse(event.extra("423"), ""));
  }

  static @Nullable String side(Occurrence event) {
    return switch (event.order().sign()) {
      case 1 -> "BUYI";
      case -1 -> "SELL";
      default -> null;
    };
  }

  /**
   * Whether an order that waits for a trigger or an auction can trade yet is the venue's to say.
   */
  static @Nullable String status(Occurrence event) {
    BigDecimal leaves = event.decimal(Column.LEAVES_QUANTITY);
    if (event.type().equals("SUSPENDED")) {
      return "INAC";
    } else if (leaves != null && leaves.signum() == 0) {
      return NOT_APPLICABLE;
    }

    return leaves == null || mayWait(event) ? null : "ACTI";
  }

  /** What an iceberg shows after a fill is the venue's to say too. */
  static @Nullable BigDecimal displayed(Occurrence event) {
    BigDecimal leaves = event.decimal(Column.LEAVES_QUANTITY);
    BigDecimal peak = event.decimal(Column.DISPLAYED_QUANTITY);
    if ((leaves != null && leaves.signum() == 0) || (peak != null && peak.signum() == 0)) {
      return BigDecimal.ZERO;
    }

    boolean rests =
        event.code(Column.ORDER_TYPE).equals("LIMIT")
            && Set.of("DAY", "GTC", "GTD", "GTX").contains(event.code(Column.TIME_IN_FORCE));
    if (leaves == null || !rests || (peak != null && event.type().equals("FILL"))) {
      return null;
    }

    return peak == null ? leaves : peak.min(leaves);
  }

  static @Nullable Boolean passiveOnly(Occurrence event) {
    String postOnly = event.extra("post_only");
    return postOnly == null ? event.lists("18", "6") : Boolean.valueOf(postOnly.equals("P"));
  }

  static @Nullable String liquidity(Occurrence event) {
    return Map.of("ADDED", "PASV", "REMOVED", "AGRE", "AUCTION", NOT_APPLICABLE)
        .get(event.code(Column.LIQUIDITY));
  }

  private static boolean mayWait(Occurrence event) {
    return isStop(event) || "VFAR".equals(restriction(event));
  }

  static boolean isStop(Occurrence event) {
    return STOPS.contains(event.code(Column.ORDER_TYPE)) || event.event().has(Column.STOP_PRICE);
  }

  static boolean isPegged(Occurrence event) {
    return event.code(Column.ORDER_TYPE).equals("PEGGED");
  }

  static boolean hasLimit(Occurrence event) {
    String type = event.code(Column.ORDER_TYPE);
    return !isPegged(event) && !type.startsWith("MARKET") && !type.equals("STOP");
  }

  /** Unless PriceType or SecurityType says that it is quoted otherwise. */
  static boolean isPerUnit(Occurrence event) {
    return requireNonNullElse(event.extra("423"), "2").equals("2")
        && PER_UNIT.contains(requireNonNullElse(event.order().securityType(), "CS"));
  }

  static @Nullable Object ifFill(Occurrence event, @Nullable Object value) {
    return event.type().equals("FILL") ? value : NOT_APPLICABLE;
  }

  static @Nullable String time(@Nullable Instant time) {
    return time == null ? null : TIME.format(time);
  }
}
