package io.tapelake.queries.evidence;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tapelake.detection.Side;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReportTest {
  private final KeptPack pack = new KeptPack();
  private final List<JsonNode> orders = pack.pinned.get("alert-1/orders");

  @Test
  void tellsEachEventOnceHoweverManySessionsReportedIt() {
    for (JsonNode row : List.copyOf(orders)) {
      ObjectNode copy = row.deepCopy();
      orders.add(
          copy.put("channel", "COPY")
              .put("sender", "COPY")
              .put("order_id", "copy " + Json.text(row, "order_id")));
    }

    Activity activity = new Activity(pack.contents());
    assertThat(Story.of(activity))
        .extracting(sentence -> sentence.text().replace(activity.alert.owner(), "It"))
        .containsExactly(
            "It entered 1 order to buy 5,000 at 10.01 on EVID.",
            "It entered 1 order to sell 100 at 10.03 on EVID.",
            "It sold 100 in 1 fill at 10.03 on EVID.",
            "It cancelled 1 order to buy 5,000 at 10.01 on EVID.",
            "It had 1 fill busted, in which it sold 100 at 10.03 on EVID.");
    assertThat(activity.shown(Side.BUY, span -> true).values()).containsExactly(5000.0, 0.0);
    assertThat(activity.position().values()).containsExactly(-100.0);
  }

  @Test
  void textStaysTextAndThePageAsksForNothing() {
    String markup = "'\"><a href=x>%s&\u202e";
    for (List<JsonNode> rows : pack.pinned.values()) {
      for (String column :
          List.of(
              "summary",
              "symbol",
              "venue",
              "desk",
              "trader",
              "text",
              "note",
              "title",
              "acted_by")) {
        rows.forEach(row -> ((ObjectNode) row).put(column, markup));
      }
    }

    assertThat(page())
        .contains(
            "&#39;&#34;&#62;&#60;a href=x&#62;%s&#38;\\u202e",
            "class='fill sell'", "class='cancel buy'")
        .doesNotContain(
            "<a ", "<b>'", "\u202e", "<script", "<img", "<link", "url(", "http:", "https:", "NaN");
  }

  @Test
  void saysWhatIsMissingAndStillDraws() {
    pack.pinned.get("alert-1/market").clear();
    pack.pinned.get("alert-1/resting").clear();
    assertThat(page())
        .contains("class='owned buy'", "sold 100 at 10.03")
        .doesNotContain("The book at", "NaN");

    orders.clear();
    assertThat(page()).contains("<svg").doesNotContain("NaN");
    assertThat(new Activity(pack.contents()).caveats())
        .satisfiesExactly(
            events -> assertThat(events).containsPattern("lacks \\d events that it cites"),
            book -> assertThat(book).contains("there is no book"));
  }

  private String page() {
    Activity activity = new Activity(pack.contents());
    ReportPage page = new ReportPage();
    page.addCase(pack.pinned.get("case"));
    page.addAlert(activity, activity.contents.book(activity.moments()));
    return page.render(
        pack.manifest, Json.parse(pack.archive.get(Completeness.FILE)), pack.archive.hashes());
  }
}
