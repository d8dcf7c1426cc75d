package io.tapelake.alerting;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tapelake.detection.Measure;
import io.tapelake.events.Decimals;
import io.tapelake.events.TapelakeException;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A measure as consumers see it. Numbers are text, so that no JSON reader rounds them. */
public final class MeasureJson {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Set<String> WORDS =
      Set.of("account", "symbol", "currency", "desk", "trading_date");

  private MeasureJson() {}

  /** Such as {@code ["A1","AAPL","USD"]}. */
  public static String key(Measure measure) {
    return JsonNodeFactory.instance
        .arrayNode()
        .add(measure.account())
        .add(measure.symbol())
        .add(measure.currency())
        .toString();
  }

  public static String value(Measure measure) {
    Long mark = measure.markPrice();
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    return json.put("account", measure.account())
        .put("symbol", measure.symbol())
        .put("currency", measure.currency())
        .put("desk", measure.desk())
        .put("trading_date", measure.tradingDate().toString())
        .put("ts_ns", Long.toString(measure.tsNs()))
        .put("position", text(measure.position()))
        .put("bought", text(measure.bought()))
        .put("sold", text(measure.sold()))
        .put("vwap", text(measure.vwap()))
        .put("buy_vwap", text(measure.buyVwap()))
        .put("sell_vwap", text(measure.sellVwap()))
        .put("open_buy", text(measure.openBuy()))
        .put("open_sell", text(measure.openSell()))
        .put("mark_price", mark == null ? null : text(mark))
        .put("exposure", text(measure.exposure()))
        .put("worst_exposure", text(measure.worstExposure()))
        .toString();
  }

  /** The fields of a {@link #value}, in order, with numbers as numbers. */
  public static Map<String, @Nullable Object> values(String json) {
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    try {
      for (Map.Entry<String, JsonNode> field : JSON.readTree(json).properties()) {
        String text = field.getValue().textValue();
        values.put(
            field.getKey(),
            text == null || WORDS.contains(field.getKey()) ? text : new BigDecimal(text));
      }
    } catch (JsonProcessingException | NumberFormatException e) {
      throw new TapelakeException("Cannot read a measure: Tapelake did not write it.", e);
    }

    return values;
  }

  private static @Nullable String text(long unscaled) {
    return text(Decimals.toBigDecimal(unscaled));
  }

  private static @Nullable String text(@Nullable BigDecimal number) {
    return number == null ? null : number.stripTrailingZeros().toPlainString();
  }
}
