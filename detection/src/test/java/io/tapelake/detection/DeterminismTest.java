package io.tapelake.detection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapelake.detection.Script.Row;
import io.tapelake.events.Column;
import io.tapelake.events.Shards;
import io.tapelake.events.TapelakeException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.zip.CRC32C;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;

class DeterminismTest {
  private static final List<String> SYMBOLS = List.of("ACME", "FUTURE", "ZED");

  @Test
  void theRandomFlowTripsEveryRuleAndSupersedesSome() {
    List<Alert> alerts = new ArrayList<>();
    for (long seed = 1; seed <= 3; seed++) {
      alerts.addAll(plain(rows(seed)).alerts);
    }

    assertThat(alerts.stream().map(Alert::rule).distinct()).contains(Rule.values());
    assertThat(alerts.stream().map(Alert::status).distinct()).contains(Alert.Status.SUPERSEDED);
  }

  @Property(tries = 12, seed = "1", shrinking = ShrinkingMode.OFF)
  void heartbeatsShardsAndRestartsChangeNothing(@ForAll long seed) {
    List<Row> rows = rows(seed);
    Random random = new Random(seed);
    List<Run> shards = new ArrayList<>();
    for (int i = random.nextInt(4); i >= 0; i--) {
      shards.add(new Run(RandomFlow.THRESHOLDS));
    }

    for (Row row : rows) {
      Run any = shards.get(random.nextInt(shards.size()));
      if (random.nextInt(3) == 0) {
        any.engine.advance(row.tsNs() - random.nextInt(2) * random.nextLong(Times.SECOND));
      }

      if (random.nextInt(60) == 0) {
        any.restart();
      }

      shards.get(Shards.of(row.event().string(Column.SYMBOL), shards.size())).play(List.of(row));
    }

    shards.forEach(Run::finish);
    assertThat(alerts(shards)).isEqualTo(alerts(List.of(plain(rows))));
    assertThat(measures(shards)).isEqualTo(measures(List.of(plain(rows))));
  }

  @Property(tries = 8, seed = "2", shrinking = ShrinkingMode.OFF)
  void aDayAloneRaisesTheAlertsOfALongRun(@ForAll long seed) {
    List<Row> rows = rows(seed);
    long secondDay = Script.START_NS / Times.DAY + 1;
    Run alone = plain(rows.stream().filter(row -> row.tsNs() / Times.DAY == secondDay).toList());
    assertThat(alerts(List.of(plain(rows))))
        .filteredOn(alert -> alert.tradingDate().toEpochDay() == secondDay)
        .isNotEmpty()
        .isEqualTo(alerts(List.of(alone)));
  }

  @Property(tries = 8, seed = "3", shrinking = ShrinkingMode.OFF)
  void rowsInAnyOrderWithAnyColumnMissingLeaveNoWindowsBehind(@ForAll long seed) {
    List<Row> rows = rows(seed);
    Random random = new Random(seed);
    for (int i = 0; i < rows.size() / 10; i++) {
      int at = random.nextInt(rows.size() - 30);
      Collections.swap(rows, at, at + random.nextInt(30));
      List<Column> columns = rows.get(at).event().table().columns();
      rows.get(at).event().unset(columns.get(random.nextInt(columns.size())));
    }

    Run run = new Run(RandomFlow.THRESHOLDS).play(rows);
    assertThat(run.engine.lateEvents()).isPositive();
    run.restart();
    Engine.Size size = run.finish().engine.size();
    assertThat(size.windowItems() + size.fills() + size.bookOrders()).isZero();
    assertThat(run.measures).allMatch(each -> each.openBuy() >= 0 && each.openSell() >= 0);
  }

  @Test
  void aFlatOwnerLeavesNothingAtAll() {
    Script script = Script.withBackground();
    script.take("A", Side.BUY, 100, 1_000);
    script.take("A", Side.SELL, 100, 1_100);
    script.feed("ADD", 1, Side.BUY, 100, 900);
    assertThat(plain(script.rows).engine.size()).isEqualTo(new Engine.Size(0, 0, 0, 0, 0, 0));
  }

  /** Savepoints hold this format for ever, so the file is never written again. */
  @Test
  void aSnapshotOfFormat1GoesOnAsAnUnbrokenRunDoes() throws IOException {
    List<Row> rows = RandomFlow.rows(1, List.of("ACME"), 120);
    int cut = rows.size() * 2 / 3;
    Run unbroken = new Run(RandomFlow.THRESHOLDS).play(rows.subList(0, cut));
    Path file = Path.of("src/test/resources/state-1.bin");
    Run restored = new Run(RandomFlow.THRESHOLDS);
    restored.engine.restore(Files.readAllBytes(file));
    restored.play(rows.subList(cut, rows.size())).finish();
    unbroken.play(rows.subList(cut, rows.size())).finish();
    assertThat(unbroken.measures).endsWith(restored.measures.toArray(Measure[]::new));
    assertThat(restored.alerts).isNotEmpty();
    assertThat(unbroken.alerts).endsWith(restored.alerts.toArray(Alert[]::new));
  }

  @Test
  void damagedLaterAndOverlappingSnapshotsAreRefused() {
    Run run = new Run("").play(Script.withBackground().rows);
    byte[] bytes = run.engine.snapshot();
    Engine empty = new Run("").engine;
    assertThatThrownBy(() -> run.engine.restore(bytes)).hasMessageContaining("already holds ACME");
    assertThatThrownBy(() -> empty.restore(Arrays.copyOf(bytes, bytes.length - 1)))
        .isInstanceOf(TapelakeException.class)
        .hasMessageContaining("damaged");

    bytes[4] = (byte) (bytes[4] + 2);
    CRC32C crc = new CRC32C();
    crc.update(bytes, 0, bytes.length - 4);
    ByteBuffer.wrap(bytes).putInt(bytes.length - 4, (int) crc.getValue());
    assertThatThrownBy(() -> empty.restore(bytes)).hasMessageContaining("it has format 3");
  }

  private static List<Row> rows(long seed) {
    return RandomFlow.rows(seed, SYMBOLS, 300);
  }

  private static Run plain(List<Row> rows) {
    return new Run(RandomFlow.THRESHOLDS).play(rows).finish();
  }

  // The sorts are stable, so the order within a symbol is compared too.
  private static List<Alert> alerts(List<Run> runs) {
    return runs.stream()
        .flatMap(run -> run.alerts.stream())
        .sorted(Comparator.comparing(Alert::symbol))
        .toList();
  }

  private static List<Measure> measures(List<Run> runs) {
    return runs.stream()
        .flatMap(run -> run.measures.stream())
        .sorted(Comparator.comparing(Measure::symbol))
        .toList();
  }
}
