package io.tapelake.queries.changes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapelake.queries.Rows;
import io.tapelake.queries.asof.AsOf;
import io.tapelake.queries.asof.PastLake;
import io.tapelake.queries.asof.Pins;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChangesTest {
  private static final String MARKET = "market_data";
  private static final String FILLS = "executions";

  private final List<String> warnings = new ArrayList<>();
  private PastLake past;

  @BeforeEach
  void open(@TempDir Path folder) {
    past = new PastLake(folder);
  }

  @AfterEach
  void close() {
    past.close();
  }

  @Test
  void changesAreTheSameAfterARewriteAndExpiry() {
    past.load(past.fill("1"), past.fill("2"), past.fill("3"));
    String first = now();
    past.load(past.bust("1"), past.correction("2", 11), past.fill("4"), past.fill("5"));
    past.load(past.bust("5"));
    String second = now();
    List<String> fills = List.of("DELETE 1", "INSERT 4", "UPDATE_AFTER 2", "UPDATE_BEFORE 2");
    List<String> orders = List.of("INSERT 4", "INSERT 5", "INSERT B1", "INSERT B5", "INSERT C2");
    assertThat(between(FILLS, first, second)).isEqualTo(fills);
    assertThat(between("orders", first, second)).isEqualTo(orders);

    assertThat(past.rewrite()).contains("settle orders", "settle executions");
    assertThat(between(FILLS, second, now())).isEmpty();
    assertThat(between("orders", second, now())).isEmpty();

    past.load(past.bust("4"));
    past.expire("orders", FILLS);
    assertThat(between(FILLS, first, second)).isEqualTo(fills);
    assertThat(between("orders", first, second)).isEqualTo(orders);
    assertThat(between(FILLS, second, now())).containsExactly("DELETE 4");

    List<String> sliced = new ArrayList<>();
    new Difference(pins(first).table(FILLS), pins(second).table(FILLS), "fill_id")
        .list((change, row) -> sliced.add(change + " " + row.getField("exec_id")), 1);
    assertThat(sliced)
        .containsExactlyInAnyOrderElementsOf(fills)
        .containsSubsequence("UPDATE_BEFORE 2", "UPDATE_AFTER 2");
  }

  @Test
  void removedRowsAreListedOrNamedInAWarningOrAnError() {
    List<DataFile> mistake = past.load(past.add("A"), past.add("A"));
    List<DataFile> old = past.load(past.add("B"));
    String first = now();
    past.remove(MARKET, mistake, Map.of("tapelake.withdrawal", "1"));
    past.load(past.add("C"));
    assertThat(between(MARKET, first, now())).containsExactly("DELETE A", "DELETE A", "INSERT C");

    String second = now();
    past.remove(MARKET, old, Map.of("tapelake.disposed-before", "2026-03-03"));
    past.load(past.add("D"));
    past.expire(MARKET);
    assertThatThrownBy(() -> between(MARKET, first, now())).hasMessageContaining("withdrawal 1");
    assertThat(warnings).isEmpty();
    assertThat(between(MARKET, second, now())).containsExactly("INSERT D");
    assertThat(warnings).singleElement().asString().contains("disposed of");
  }

  @Test
  void aBatchStaysTheSameUntilOneOfItsReadersAcknowledgesIt() {
    Cursors cursors = new Cursors(past.lake);
    assertThat(cursors.next("job", MARKET, AsOf.NOW)).isNull();
    past.load(past.add("A"));
    assertThat(next(cursors)).containsExactly("1", "INSERT A");

    // Its reader has died.
    past.load(past.add("B"));
    past.expire(MARKET);
    assertThat(next(cursors)).containsExactly("1", "INSERT A");
    assertThatThrownBy(() -> cursors.acknowledge("job", MARKET, 2))
        .hasMessageContaining("not been read");

    List<CompletableFuture<Boolean>> rivals =
        Stream.generate(
                () ->
                    CompletableFuture.supplyAsync(
                        () -> cursors.acknowledge("job", MARKET, 1),
                        task -> new Thread(task).start()))
            .limit(3)
            .toList();
    assertThat(rivals.stream().map(CompletableFuture::join))
        .containsExactlyInAnyOrder(true, false, false);
    assertThat(next(cursors)).containsExactly("2", "INSERT B");
    assertThatThrownBy(() -> cursors.next("job", "orders", AsOf.NOW))
        .hasMessageContaining("it follows");

    cursors.reset("job", MARKET, AsOf.time(Instant.EPOCH));
    assertThat(cursors.acknowledge("job", MARKET, 2)).isFalse();
    assertThat(next(cursors)).containsExactly("3", "INSERT A", "INSERT B");
    cursors.drop("job", MARKET);
    assertThat(cursors.all()).isEmpty();
  }

  private List<String> next(Cursors cursors) {
    Cursors.Batch batch = cursors.next("job", MARKET, AsOf.NOW);
    return Stream.concat(Stream.of("" + batch.number()), list(batch.changes()).stream()).toList();
  }

  private String now() {
    return AsOf.NOW.resolve(past.lake, List.of("orders", FILLS, MARKET)).toString();
  }

  private Pins pins(String text) {
    return Pins.parse(past.lake, text);
  }

  private List<String> between(String table, String from, String to) {
    return list(new Changes(table, pins(from), pins(to)));
  }

  private List<String> list(Changes changes) {
    List<String> lines = new ArrayList<>();
    changes.list(
        new Rows() {
          private int shown;

          @Override
          public void start(List<String> columns) {
            shown = columns.indexOf(columns.contains("exec_id") ? "exec_id" : "symbol");
          }

          @Override
          public void add(List<Object> row) {
            lines.add(row.get(0) + " " + row.get(shown));
          }
        },
        warnings::add);
    return lines.stream().sorted().toList();
  }
}
