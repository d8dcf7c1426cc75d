package io.tapelake.queries.evidence;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.tapelake.events.TapelakeException;
import io.tapelake.queries.Sight;
import io.tapelake.queries.evidence.Rebuild.Standing;
import io.tapelake.withdrawal.Withdrawal;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class RebuildTest {
  private static final String ORDERS = "alert-1/orders";

  private final KeptPack lake = new KeptPack();
  private Standing standing = Standing.KEPT;
  private Function<JsonNode, Withdrawal> withdrawals = row -> null;

  @Test
  void aPackOfFormat1VerifiesInAnyOrderOfRows() {
    lake.pinned.values().forEach(Collections::reverse);
    lake.today.values().forEach(rows -> Collections.shuffle(rows, new Random(1)));

    assertThat(checks(lake)).hasSize(9).allMatch(check -> check.result() == Check.Result.OK);
  }

  @Test
  void format1SpellsValuesOneWay() {
    List<Object> values =
        List.of(
            new BigDecimal("-100.50000000"),
            new BigDecimal("1000.00000000"),
            1749564000000000001L,
            true,
            ByteBuffer.wrap(new byte[] {1, (byte) 0xFF}),
            OffsetDateTime.parse("2025-06-10T10:00:00.5-04:00"),
            Map.of("58", "=1"));

    assertThat(Json.of(values))
        .hasToString(
            "[\"-100.5\",\"1000\",\"1749564000000000001\",true,\"Af8=\",\"2025-06-10T14:00:00.500000000Z\",{\"58\":\"=1\"}]");
  }

  @Test
  void everyColumnOfEveryFileCountsInBothPlaces() {
    for (Map<String, List<JsonNode>> place : List.of(lake.pinned, lake.today)) {
      place.forEach(
          (name, rows) -> {
            ObjectNode row = (ObjectNode) rows.get(rows.size() - 1);
            for (String column : row.propertyStream().map(Map.Entry::getKey).toList()) {
              JsonNode value = row.replace(column, new TextNode("other"));
              assertThat(checks(lake))
                  .filteredOn(Check::fails)
                  .extracting(Check::part)
                  .containsExactly(name + ".jsonl");
              row.set(column, value);
            }
          });
    }
  }

  @Test
  void saysWhichRowIsChangedGoneOrDoubled() {
    ((ObjectNode) lake.today.get(ORDERS).get(0)).put("limit_price", "9.5");
    lake.today.get(ORDERS).remove(1);
    lake.pinned.get("alert-1/market").add(lake.pinned.get("alert-1/market").get(0));

    assertThat(findings())
        .satisfiesExactly(
            orders ->
                assertThat(orders)
                    .containsSubsequence(
                        "DIFFERENT In today's orders",
                        "sequence 1,",
                        "has limit_price 9.5 instead of 10.01;",
                        "sequence 2,",
                        "is gone"),
            market -> assertThat(market).contains("DIFFERENT In the pinned commit", "lacks 1 row"));
  }

  @Test
  void aWithdrawalIsToldFromADeletion() {
    Withdrawal withdrawal =
        new Withdrawal(
            7, Instant.EPOCH, Instant.EPOCH, "operator", "Wrong day", "", List.of(), List.of());
    withdrawals = row -> Json.text(row, "channel").endsWith(".itch") ? withdrawal : null;
    lake.today.get("alert-1/market").clear();
    lake.today.get(ORDERS).clear();

    assertThat(findings())
        .satisfiesExactly(
            orders ->
                assertThat(orders).startsWith("DIFFERENT").endsWith("2 more are changed or gone."),
            market ->
                assertThat(market)
                    .startsWith("WITHDRAWN Withdrawal 7 took 4 cited rows")
                    .contains("operator", "Wrong day"));
    assertThat(checks(lake)).filteredOn(Check::fails).hasSize(2);
  }

  @Test
  void withoutItsCommitsAPackIsComparedWithTodayAndSaysSo() {
    standing = Standing.GONE;
    lake.pinned.values().forEach(List::clear);
    assertThat(checks(lake)).noneMatch(Check::fails);
    assertThat(findings()).hasSize(6).allMatch(finding -> finding.contains("no longer kept"));

    lake.today.get(ORDERS).remove(0);
    assertThat(checks(lake)).anyMatch(Check::fails);
  }

  @Test
  void whatCannotBeReadIsNotVerified() {
    RowSource broken =
        sql -> {
          throw new TapelakeException("Cannot run the query: a file is gone");
        };

    assertThat(checks(broken)).filteredOn(Check::fails).hasSize(12);
  }

  @Test
  void whatFollowsFromTheRowsIsWorkedOutAgain() {
    for (String name : List.of(Contents.BOOK, Contents.PARAMETERS, Contents.MESSAGES)) {
      String text = new String(lake.archive.get("alert-1/" + name), StandardCharsets.UTF_8);
      lake.archive.add(
          "alert-1/" + name, text.replace("5000", "4000").replace("spoofing", "other"));
    }

    assertThat(findings()).hasSize(3).allMatch(finding -> finding.contains("does not follow"));
  }

  @Test
  void aLaterFormatIsRefused() {
    lake.archive.add(Manifest.FILE, "{\"format\":3}");
    assertThatThrownBy(this::findings).hasMessageContaining("format 3: it needs a later release");
  }

  private List<Check> checks(RowSource source) {
    return new Rebuild(lake.archive, source, Sight.ALL, pin -> standing, withdrawals).run();
  }

  private List<String> findings() {
    return checks(lake).stream()
        .filter(check -> check.result() != Check.Result.OK)
        .map(check -> check.result() + " " + check.detail())
        .toList();
  }
}
