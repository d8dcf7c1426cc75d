package io.tapelake.queries.evidence;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class NarrationTest {
  private final List<JsonNode> rows = new ArrayList<>();

  @Test
  void tellsOrdersThatTradedAtOnceByTheirFillsAndNamesVenuesOnlyIfTheyDiffer() {
    row(0, "NEW", "exit", "SELL", "10.05");
    for (int second = 1; second <= 3; second++) {
      row(second, "NEW", "take-" + second, "BUY", "10.0" + second);
      row(second, "FILL", "take-" + second, "BUY", "10.0" + second);
    }

    ObjectNode sale = row(9, "FILL", "exit", "SELL", "10.05");
    assertThat(narration().story())
        .map(Narrative.Sentence::label)
        .containsExactly(
            "order to sell 100 at 10.05",
            "bought 300 in 3 fills at 10.01 to 10.03",
            "sold 100 at 10.05");

    sale.put("venue", "XBOS");
    assertThat(narration().story().get(2).label()).isEqualTo("sold 100 at 10.05 on XBOS");
  }

  @Test
  void marksOnlyTheFillThatABustOfItsOwnOrderNames() {
    row(1, "FILL", "one", "BUY", "10").put("exec_id", "E1");
    row(2, "FILL", "one", "BUY", "10").put("exec_id", "E2");
    row(9, "FILL", "other", "SELL", "11").put("exec_id", "E1");
    row(20, "BUST", "one", "BUY", "10").put("ref_exec_id", "E1");

    assertThat(narration().events())
        .map(Narrative.Event::busted)
        .containsExactly(true, false, false, false);
  }

  private Narration narration() {
    return new Narration(Acts.of(rows, Map.of(), List.of()), any -> true, any -> true);
  }

  private ObjectNode row(long second, String type, String order, String side, String price) {
    ObjectNode row =
        Json.object()
            .put("ts_ns", Long.toString(second * 1_000_000_000))
            .put("trading_date", "1970-01-01")
            .put("sequence", Integer.toString(rows.size()))
            .put("symbol", "A")
            .put("venue", "XNAS")
            .put("event_type", type)
            .put("order_id", order)
            .put("side", side)
            .put(type.equals("NEW") ? "limit_price" : "last_price", price)
            .put(type.equals("NEW") ? "quantity" : "last_quantity", "100");
    rows.add(row);
    return row;
  }
}
