package io.tapelake.http;

import static io.tapelake.events.EventTable.ORDERS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Each story is told twice: to one gateway, and to one that restarts before every event. */
class OrderIdTest {
  private static final Map<String, String> FIELDS =
      Map.of(
          "o", "order_id",
          "c", "client_order_id",
          "p", "previous_client_order_id",
          "v", "venue_order_id",
          "left", "leaves_quantity");

  private List<Map<String, Object>> rows;

  @Test
  void anOrderKeepsItsIdAlongAChainOverDaysAndChannels() throws Exception {
    assertThat(
            ids(
                """
                oms:mon 02T14:00 NEW_REQUEST c=A symbol=IBM side=BUY account=7 venue=XNYS
                oms:mon 02T14:01 NEW c=A v=V1
                oms:tue 03T14:00 REPLACE_REQUEST c=B p=A
                oms:tue 03T14:01 REPLACE c=B p=A v=V2
                oms:wed 04T14:00 FILL v=V2 left=0 last_price=1 last_quantity=1
                oms:wed 04T18:00 BUST c=A
                """))
        .hasSize(6)
        .containsOnly("http/oms:mon/1/A");
    assertThat(rows.get(4))
        .containsAllEntriesOf(
            Map.of("symbol", "IBM", "side", "BUY", "account", "7", "venue", "XNYS"))
        .doesNotContainKey("flags");
  }

  @Test
  void equalIdsOfOtherSendersVenuesSymbolsAndAccountsStayApart() throws Exception {
    assertThat(
            starts(
                """
                oms 02T14:00 NEW c=A venue=XNYS symbol=IBM account=1
                oms 02T14:01 NEW c=A venue=XNAS symbol=IBM account=1
                oms 02T14:02 NEW c=A venue=nomic symbol=IBM account=1
                oms 02T14:03 NEW c=A venue=XNYS symbol=GE account=1
                oms 02T14:04 NEW c=A venue=XNYS symbol=IBM account=2
                oms 02T14:05 CANCEL c=A venue=XNYS symbol=IBM account=1
                oms 02T14:06 CANCEL c=A venue=nomic
                other 02T14:07 NEW c=A venue=XNYS symbol=IBM account=1
                """))
        .isEqualTo("0 1 2 3 4 0 2 7");
  }

  @Test
  void anIdThatComesRoundOnAnotherDayIsAnotherOrder() throws Exception {
    assertThat(
            starts(
                """
                oms 02T14:00 NEW_REQUEST c=1
                oms 02T14:01 NEW c=1 o=9 v=5
                oms 03T14:00 NEW_REQUEST c=1
                oms 03T14:01 NEW c=1 o=9 v=5
                oms 03T14:02 FILL o=9 left=0
                oms 04T14:00 FILL o=9 left=0
                oms 05T14:00 NEW c=2 v=5
                oms 05T14:01 CANCEL v=5
                """))
        .isEqualTo("0 0 2 2 2 5 6 6");
  }

  @Test
  void anIdUsedAgainOnOneDayIsFlagged() throws Exception {
    assertThat(
            starts(
                """
                oms 02T14:00 NEW o=1 symbol=IBM side=BUY
                oms 02T14:01 CANCEL o=1 left=5
                oms 02T14:02 CANCEL o=1
                oms 02T14:03 NEW o=1 symbol=IBM side=SELL
                oms 02T14:04 EXPIRE o=1
                """))
        .isEqualTo("0 0 0 3 3");
    assertThat(rows.get(3)).containsEntry("flags", List.of("REUSED_CLIENT_ORDER_ID"));
  }

  @Test
  void aLateAcknowledgementBelongsToItsOrder() throws Exception {
    assertThat(
            starts(
                """
                oms 02T20:00 NEW_REQUEST o=1
                oms 03T08:00 NEW o=1
                oms 03T23:58 NEW_REQUEST o=2
                oms 03T23:59 FILL o=2 left=0
                oms 04T00:00 NEW o=2
                """))
        .isEqualTo("0 0 2 2 2");
  }

  @Test
  void anOrderWithNoVenueTakesFillsFromAny() throws Exception {
    assertThat(
            starts(
                """
                oms 02T14:00 NEW o=1
                oms 02T14:01 FILL o=1 venue=XNAS left=5
                oms 02T14:02 FILL o=1 venue=BATS left=0
                """))
        .isEqualTo("0 0 0");
  }

  @Test
  void theSendersOwnIdsDecideOverClientIds() throws Exception {
    assertThat(
            starts(
                """
                oms 02T14:00 NEW o=1 c=same
                oms 02T14:01 NEW o=2 c=same
                oms 02T14:02 REPLACE o=1 c=next p=same
                oms 02T14:03 REPLACE o=3 c=last p=next
                oms 02T14:04 CANCEL o=3
                """))
        .isEqualTo("0 1 0 0 0");
  }

  @Test
  void anEarlierDayThatIsSentLateKeepsItsOwnOrders() throws Exception {
    assertThat(
            starts(
                """
                oms:tue 03T14:00 NEW o=1
                oms:mon 02T14:00 NEW o=1
                oms:mon 02T14:01 CANCEL o=1
                oms:tue 03T14:01 CANCEL o=1
                """))
        .isEqualTo("0 1 1 0");
  }

  @Test
  void placeholdersTieNoOrdersTogether() throws Exception {
    assertThat(
            starts(
                """
                oms 02T14:00 REJECT c=A v=NONE p=0
                oms 02T14:01 REJECT c=B v=NONE p=0
                """))
        .isEqualTo("0 1");
    assertThat(rows.get(1))
        .containsEntry("extra", Map.of("venue_order_id", "NONE", "previous_client_order_id", "0"));
  }

  @Test
  void anIdFindsOnlyItsLatestThousandOrders() throws Exception {
    StringBuilder story = new StringBuilder();
    for (int account = 0; account <= Limits.ORDERS_OF_AN_ID; account++) {
      story.append("oms 02T14:00 NEW c=1 symbol=IBM side=BUY account=" + account + "\n");
    }

    story.append("oms 02T14:01 CANCEL c=1 account=1\n");
    story.append("oms 02T14:02 CANCEL c=1 account=0 symbol=IBM side=BUY\n");
    MemoryGateway kafka = tell(story.toString(), false);

    assertThat(kafka.column("order_id")).endsWith("http/oms/2/1", "http/oms/1003/1");
    assertThat(kafka.column("flags")).endsWith(null, List.of("UNKNOWN_ORDER"));
  }

  @Test
  void aParentIsNamedByItsOrderId() throws Exception {
    ids(
        """
        oms 02T14:00 NEW o=P symbol=IBM side=BUY
        oms 02T14:01 NEW o=C1 parent_order_id=P symbol=IBM side=BUY
        oms 02T14:02 NEW o=C2 parent_order_id=Q symbol=IBM side=BUY
        """);

    assertThat(rows.get(1)).containsEntry("parent_order_id", "http/oms/1/P");
    assertThat(rows.get(2))
        .containsEntry("flags", List.of("UNKNOWN_PARENT"))
        .containsEntry("extra", Map.of("order_id", "C2", "parent_order_id", "Q"));
  }

  @Test
  void onlyFinishedOrdersAreForgottenAndThatIsFlagged() throws Exception {
    assertThat(
            starts(
                """
                oms 02T14:00 NEW o=open
                oms 02T14:01 NEW o=1
                oms 02T14:02 FILL o=1 left=0
                oms 02T14:03 REJECT o=2
                oms 02T14:04 REJECT o=3
                oms 02T14:05 REJECT o=4
                oms 02T14:06 BUST o=1 symbol=IBM side=BUY
                oms 02T14:07 CANCEL o=open
                """))
        .isEqualTo("0 1 1 3 4 5 6 0");
    assertThat(rows.get(6)).containsEntry("flags", List.of("UNKNOWN_ORDER"));
  }

  /** For each event, the index of its order's first event. */
  private String starts(String story) throws Exception {
    List<Object> ids = ids(story);
    return String.join(" ", ids.stream().map(id -> Integer.toString(ids.indexOf(id))).toList());
  }

  private List<Object> ids(String story) throws Exception {
    MemoryGateway steady = tell(story, false);
    this.rows = steady.rows(ORDERS);
    assertThat(tell(story, true).rows(ORDERS)).isEqualTo(rows);
    return steady.column("order_id");
  }

  private static MemoryGateway tell(String story, boolean restarting) throws Exception {
    MemoryGateway kafka = new MemoryGateway();
    HttpSettings settings = HttpSettings.read(RunningFeed.settings("finished-orders", "3"));
    Map<String, Session> sessions = new HashMap<>();
    Map<String, Integer> sequences = new HashMap<>();
    for (String event : story.lines().toList()) {
      String[] words = event.split(" ", -1);
      StringBuilder json =
          new StringBuilder(
              "{'sequence':%d,'ts_ns':'2026-03-%sZ','event_type':'%s'"
                  .formatted(sequences.merge(words[0], 1, Integer::sum), words[1], words[2]));
      for (int i = 3; i < words.length; i++) {
        String[] field = words[i].split("=", 2);
        json.append(",'%s':'%s'".formatted(FIELDS.getOrDefault(field[0], field[0]), field[1]));
      }

      ChannelName name = ChannelName.parse(words[0]);
      byte[] body = json.append('}').toString().replace('\'', '"').getBytes(UTF_8);
      Session session =
          sessions.computeIfAbsent(
              name.sender(), unused -> new Session(kafka, settings, new TestClock()));
      Call call = new Call.Append(name, JsonLines.FORMAT, body, false, Long.MAX_VALUE);
      assertThat(session.answer(call).status()).isEqualTo(200);
      session.commit();
      if (restarting) {
        session.close();
      }
    }

    return kafka;
  }
}
