package io.tapelake.detection;

import java.math.BigDecimal;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;

/**
 * Every threshold, with its key and its default. docs/rules.md gives their meanings. A key's ending
 * gives its unit and its range.
 */
enum Parameter {
  TICK_SIZE("market.tick-size", "0.01"),
  CROWD_RATIO("market.crowd-ratio", "4"),

  SPOOF_ENABLED("spoofing.enabled", "1"),
  SPOOF_GAP("spoofing.episode-gap-seconds", "60"),
  SPOOF_SIZE_RATIO("spoofing.size-ratio", "2"),
  SPOOF_MEDIAN_RATIO("spoofing.median-ratio", "5"),
  SPOOF_DEPTH_SHARE("spoofing.depth-share", "0.25"),
  SPOOF_DEPTH_TICKS("spoofing.depth-ticks", "5"),
  SPOOF_DEPTH_MEDIAN_RATIO("spoofing.depth-median-ratio", "3"),
  SPOOF_AGE("spoofing.max-age-seconds", "60"),
  SPOOF_FILL_AFTER("spoofing.fill-after-seconds", "1"),
  SPOOF_CANCEL_WITHIN("spoofing.cancel-within-seconds", "2"),
  SPOOF_MANUAL_CANCEL_WITHIN("spoofing.manual-cancel-within-seconds", "10"),
  SPOOF_WITHDRAWN("spoofing.withdrawn-share", "0.9"),
  SPOOF_EXECUTED("spoofing.max-executed-share", "0.1"),
  SPOOF_AWAY_TICKS("spoofing.away-ticks", "3"),
  SPOOF_MARKET_MOVE("spoofing.market-move-ticks", "3"),
  SPOOF_SETTLE("spoofing.settle-seconds", "0.25"),
  SPOOF_RENEWED("spoofing.max-renewed-share", "0.5"),

  LAYER_ENABLED("layering.enabled", "1"),
  LAYER_GAP("layering.episode-gap-seconds", "60"),
  LAYER_ORDERS("layering.orders", "3"),
  LAYER_PRICES("layering.prices", "2"),
  LAYER_BUILD("layering.build-seconds", "30"),
  LAYER_MOVES("layering.moves", "3"),

  WASH_ENABLED("wash_trade.enabled", "1"),
  WASH_GAP("wash_trade.episode-gap-seconds", "600"),
  WASH_UNRELATED("wash_trade.unrelated-trades", "3"),
  WASH_VOLUME_SHARE("wash_trade.volume-share", "0.05"),
  WASH_WINDOW("wash_trade.window-seconds", "60"),
  WASH_TICKS("wash_trade.price-ticks", "1"),
  WASH_SIZE("wash_trade.size-difference-share", "0.05"),
  WASH_NET("wash_trade.net-share", "0.05"),
  WASH_MEDIAN_RATIO("wash_trade.median-ratio", "3"),
  WASH_ROUND_TRIPS("wash_trade.round-trips", "3"),

  PRE_ENABLED("prearranged_trade.enabled", "1"),
  PRE_GAP("prearranged_trade.episode-gap-seconds", "600"),
  PRE_ENTRY("prearranged_trade.entry-seconds", "2"),
  PRE_SIZE("prearranged_trade.size-difference-share", "0.05"),
  PRE_MEDIAN_RATIO("prearranged_trade.median-ratio", "5"),
  PRE_REPEATS("prearranged_trade.repeats", "3"),
  PRE_MUTUAL("prearranged_trade.mutual-share", "0.5"),

  CLOSE_ENABLED("marking_the_close.enabled", "1"),
  CLOSE_GAP("marking_the_close.episode-gap-seconds", "600"),
  CLOSE_LONG_WINDOW("marking_the_close.long-window-seconds", "600"),
  CLOSE_MIDDLE_WINDOW("marking_the_close.middle-window-seconds", "60"),
  CLOSE_SHORT_WINDOW("marking_the_close.short-window-seconds", "2"),
  CLOSE_SETTLE("marking_the_close.settle-seconds", "2"),
  CLOSE_VOLUME_SHARE("marking_the_close.volume-share", "0.25"),
  CLOSE_DIRECTION("marking_the_close.direction-share", "0.8"),
  CLOSE_AGGRESSIVE("marking_the_close.aggressive-share", "0.5"),
  CLOSE_TICKS("marking_the_close.move-ticks", "3"),
  CLOSE_DEVIATIONS("marking_the_close.move-deviations", "2"),
  CLOSE_PACE("marking_the_close.pace-ratio", "3"),
  CLOSE_MEDIAN_RATIO("marking_the_close.median-ratio", "5"),
  CLOSE_AUCTION_SHARE("marking_the_close.auction-share", "0.25"),
  CLOSE_AUCTION_WITHIN("marking_the_close.auction-cancel-seconds", "60"),

  STUFF_ENABLED("quote_stuffing.enabled", "1"),
  STUFF_GAP("quote_stuffing.episode-gap-seconds", "60"),
  STUFF_WINDOW("quote_stuffing.window-seconds", "1"),
  STUFF_MESSAGES("quote_stuffing.messages", "500"),
  STUFF_BASELINE("quote_stuffing.baseline-ratio", "10"),
  STUFF_TRAFFIC("quote_stuffing.traffic-share", "0.5"),
  STUFF_CANCELLED("quote_stuffing.cancelled-share", "0.95"),
  STUFF_LIFE("quote_stuffing.median-life-seconds", "0.01"),
  STUFF_FILLED("quote_stuffing.max-filled-share", "0.02"),

  MOMENTUM_ENABLED("momentum_ignition.enabled", "1"),
  MOMENTUM_GAP("momentum_ignition.episode-gap-seconds", "60"),
  MOMENTUM_BURST("momentum_ignition.burst-seconds", "5"),
  MOMENTUM_VOLUME("momentum_ignition.volume-share", "0.5"),
  MOMENTUM_LEVELS("momentum_ignition.levels", "3"),
  MOMENTUM_MEDIAN_RATIO("momentum_ignition.median-ratio", "5"),
  MOMENTUM_UNWIND("momentum_ignition.unwind-seconds", "60"),
  MOMENTUM_UNWOUND("momentum_ignition.unwound-share", "0.5"),

  FRONT_ENABLED("front_running.enabled", "1"),
  FRONT_GAP("front_running.episode-gap-seconds", "60"),
  FRONT_VOLUME("front_running.volume-share", "0.01"),
  FRONT_TOUCH_RATIO("front_running.touch-ratio", "5"),
  FRONT_MEDIAN_RATIO("front_running.median-ratio", "10"),
  FRONT_LOOK_BACK("front_running.look-back-seconds", "60"),
  FRONT_FOLLOW("front_running.follow-seconds", "1800"),
  FRONT_HOUSE_RATIO("front_running.house-median-ratio", "2"),
  FRONT_DIRECTION("front_running.direction-share", "0.8"),

  BURST_ENABLED("cancel_burst.enabled", "1"),
  BURST_GAP("cancel_burst.episode-gap-seconds", "60"),
  BURST_WINDOW("cancel_burst.window-seconds", "2"),
  BURST_ORDERS("cancel_burst.orders", "30"),
  BURST_BASELINE("cancel_burst.baseline-ratio", "10"),
  BURST_SETTLE("cancel_burst.settle-seconds", "1"),
  BURST_RENEWED("cancel_burst.max-renewed-share", "0.5"),
  BURST_OTHERS("cancel_burst.others-ratio", "0.5"),
  BURST_CLOSE("cancel_burst.before-close-seconds", "5"),

  RATIO_ENABLED("order_to_trade.enabled", "1"),
  RATIO_GAP("order_to_trade.episode-gap-seconds", "86400"),
  RATIO_ORDERS("order_to_trade.orders", "10"),
  RATIO_NUMBER("order_to_trade.max-by-number", "200"),
  RATIO_VOLUME("order_to_trade.max-by-volume", "10000"),
  RATIO_AFTER_CLOSE("order_to_trade.after-close-seconds", "60");

  private static final Map<Rule, Parameter> ENABLING = byRule(".enabled");
  private static final Map<Rule, Parameter> GAPS = byRule(".episode-gap-seconds");

  private final String key;
  private final BigDecimal defaultValue;
  private final double scale;

  Parameter(String key, String defaultValue) {
    this.key = key;
    this.defaultValue = new BigDecimal(defaultValue);
    this.scale = key.endsWith("-seconds") ? Times.SECOND : 1;
  }

  static Parameter enabling(Rule rule) {
    return Objects.requireNonNull(ENABLING.get(rule));
  }

  static Parameter episodeGap(Rule rule) {
    return Objects.requireNonNull(GAPS.get(rule));
  }

  String key() {
    return key;
  }

  BigDecimal defaultValue() {
    return defaultValue;
  }

  /** What turns the configured value into the one that rules use: seconds become nanoseconds. */
  double scale() {
    return scale;
  }

  boolean bearsOn(Rule rule) {
    return !key.endsWith(".enabled")
        && (key.startsWith("market.")
            || key.startsWith(rule.ruleName() + ".")
            || (rule == Rule.LAYERING && key.startsWith("spoofing.")));
  }

  BigDecimal parse(String fullKey, String text) {
    if (key.endsWith(".enabled")) {
      if (text.equals("true") || text.equals("false")) {
        return text.equals("true") ? BigDecimal.ONE : BigDecimal.ZERO;
      }

      throw new IllegalArgumentException(fullKey + " must be true or false, not '" + text + "'");
    }

    long max = key.endsWith("-share") ? 1 : key.endsWith("-seconds") ? 86_400 : 1_000_000_000;
    if (!text.matches("\\d{1,12}(\\.\\d{1,9})?")
        || new BigDecimal(text).compareTo(BigDecimal.valueOf(max)) > 0) {
      throw new IllegalArgumentException(
          fullKey + " must be a number from 0 to " + max + ", not '" + text + "'");
    }

    return new BigDecimal(text).stripTrailingZeros();
  }

  private static Map<Rule, Parameter> byRule(String ending) {
    Map<Rule, Parameter> found = new EnumMap<>(Rule.class);
    for (Rule rule : Rule.values()) {
      for (Parameter parameter : values()) {
        if (parameter.key.equals(rule.ruleName() + ending)) {
          found.put(rule, parameter);
        }
      }
    }

    return found;
  }
}
