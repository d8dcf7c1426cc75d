package io.tapelake.tables;

import static io.tapelake.events.EventTable.ORDERS;
import static io.tapelake.tables.SchemaChange.StoredValuesPolicy.DISCARD;
import static io.tapelake.tables.SchemaChange.StoredValuesPolicy.REFUSE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapelake.events.BatchBuilder;
import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.TapelakeException;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.SnapshotUtil;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Mapped columns in a real catalog, as Iceberg's own reader sees them. */
class SchemaChangeTest {
  private static TestLake lake;

  private Table table;
  private long sequence;

  private record InFlight(List<DataFile> files, Set<Integer> filled) {
    void commit(Table to) {
      long next = Progress.of(lake.loadAgain()).next("topic", 0);
      GuardedCommits.append(
          to, files, List.of(new OffsetRange("topic", "id", 0, next, next + 1)), filled);
    }
  }

  @BeforeAll
  static void start() throws IOException {
    lake = new TestLake();
  }

  @AfterAll
  static void stop() throws IOException {
    lake.close();
  }

  @BeforeEach
  void createTable() {
    this.table = lake.newTable(ORDERS, Map.of());
  }

  @Test
  void newRowsFillTheColumnAndOldRowsKeepTheTag() throws IOException {
    store("1");
    change(SchemaChange.add(column("level", "7001", "int")));
    store("2", "003", "high", null);

    List<Record> rows = rows();
    assertThat(values("level")).containsExactly(null, 2, 3, null, null);
    assertThat(rows.stream().map(row -> extra(row).get("7001")))
        .containsExactly("1", null, "003", "high", null);
    assertThat(rows).allMatch(row -> extra(row).get("other").equals("kept"));
    assertThat(rows.stream().map(row -> row.getField("flags").toString()))
        .containsExactly("[]", "[]", "[]", "[NOT_CONVERTED]", "[]");
    assertThat(ReadBack.scan(table, Expressions.equal("level", 3))).hasSize(1);
  }

  @Test
  void everyTypeReadsBackAndEveryRowGivesBackWhatWasDecoded() throws IOException {
    List<String> types =
        List.of("string", "int", "long", "decimal", "decimal(9,2)", "boolean", "date", "timestamp");
    List<MappedColumn> columns = new ArrayList<>();
    types.forEach(type -> columns.add(column("c" + columns.size(), "t" + columns.size(), type)));
    change(SchemaChange.declare(columns).get(0));
    String[] texts =
        "|é|0|-0|7|+7|1.5|1.50|-12.34|3000000000|Y|N|true|20240229|2024-02-29|20240229-01:02:03|20240229-01:02:03.004|20240229-01:02:03.000005"
            .split("\\|", -1);
    Random random = new Random(3);
    List<Event> events = new ArrayList<>();
    for (int row = 0; row < 3000; row++) {
      Event event = new Event(ORDERS).set(Column.SEQUENCE, row);
      event.set(Column.TS_NS, random.nextInt(20) == 0 ? -1 : 1);
      for (int tag = 0; tag <= types.size(); tag++) {
        if (random.nextInt(row < 1500 ? 2 : 30) == 0) {
          event.extra("t" + tag, texts[random.nextInt(texts.length)]);
        }
      }

      events.add(random.nextInt(4) == 0 ? event.flag("ODD") : event);
    }

    Load load = Load.write(table, ORDERS, 3000, () -> 1 + random.nextInt(200), events::get);

    ReadBack.assertStatistics(load);
    Mappings mappings = Mappings.of(table, table.schema(), ORDERS);
    List<Record> rows = rows();
    assertThat(rows).hasSize(3000);
    for (int i = 0; i < rows.size(); i++) {
      assertThat(mappings.decodedExtra(rows.get(i))).isEqualTo(load.rows().get(i).get("extra"));
      assertThat(Mappings.decodedFlags(rows.get(i))).isEqualTo(load.rows().get(i).get("flags"));
    }

    assertThat(rows).noneMatch(row -> extra(row).containsKey("t0"));
    assertThat(values("c0")).contains("", "é");
    assertThat(values("c1")).containsOnly(null, 0, 7, 20240229);
    assertThat(values("c2")).containsOnly(null, 0L, 7L, 20240229L, 3_000_000_000L);
    assertThat(values("c3")).contains(new BigDecimal("3000000000.00000000"));
    assertThat(values("c4")).contains(new BigDecimal("-12.34"), new BigDecimal("1.50"));
    assertThat(values("c5")).containsOnly(null, true, false);
    assertThat(values("c6")).containsOnly(null, LocalDate.of(2024, 2, 29));
    assertThat(values("c7")).contains(OffsetDateTime.parse("2024-02-29T01:02:03.000005Z"));
  }

  @Test
  void filesInFlightSurviveAnAddARenameAndAWidening() throws IOException {
    InFlight beforeAdd = write("1");
    change(SchemaChange.add(column("level", "7001", "int")));
    beforeAdd.commit(table);
    store("2");
    long old = table.currentSnapshot().snapshotId();

    InFlight narrow = write("3", "3000000000");
    change(SchemaChange.rename(ORDERS, "level", "tier"));
    change(SchemaChange.widen(ORDERS, "tier", MappedType.parse("long")));
    narrow.commit(table);
    store("3000000000");

    assertThat(values("tier")).containsExactly(null, 2L, 3L, null, 3_000_000_000L);
    assertThat(decodedTags()).containsExactly("1", "2", "3", "3000000000", "3000000000");
    assertThat(rows(old).stream().map(row -> row.getField("level"))).containsExactly(null, 2);
  }

  @Test
  void aDecimalWidensHereOrInAnotherEngine() throws IOException {
    change(SchemaChange.add(column("fee", "7001", "decimal(5,2)")));
    store("-1.5");
    change(SchemaChange.widen(ORDERS, "fee", MappedType.parse("decimal(15,2)")));
    store("1234567890.12");
    table.updateSchema().updateColumn("fee", Types.DecimalType.of(30, 2)).commit();
    store("2");

    assertThat(values("fee").toString()).isEqualTo("[-1.50, 1234567890.12, 2.00]");
  }

  @Test
  void aDropThatHidesValuesMustBeAskedFor() throws IOException {
    change(SchemaChange.add(column("strategy", "7001", "string")));
    store("VWAP", null, "TWAP");
    long old = table.currentSnapshot().snapshotId();
    Progress progress = Progress.of(table);
    assertRefused(SchemaChange.drop(ORDERS, "strategy", REFUSE), "its values (2) would be lost");

    assertThat(change(SchemaChange.drop(ORDERS, "strategy", DISCARD)))
        .anyMatch(line -> line.contains("its values (2) leave the current table"));
    assertThat(Progress.of(table)).isEqualTo(progress);
    store("POV");
    change(SchemaChange.add(column("strategy", "7001", "string")));
    store("IS");

    assertThat(values("strategy")).containsExactly(null, null, null, null, "IS");
    assertThat(extra(rows().get(3))).containsEntry("7001", "POV");
    Mappings then = Mappings.of(table, SnapshotUtil.schemaFor(table, old), ORDERS);
    assertThat(rows(old).stream().map(row -> then.decodedExtra(row).get("7001")))
        .containsExactly("VWAP", null, "TWAP");
  }

  @Test
  void aDropIsRefusedIfTheTableDoesNotCountValues() throws IOException {
    change(SchemaChange.add(column("strategy", "7001", "string")));
    table.updateProperties().set("write.metadata.metrics.column.strategy", "none").commit();
    store("VWAP");

    assertRefused(SchemaChange.drop(ORDERS, "strategy", REFUSE), "does not count them");
  }

  @Test
  void filesWithValuesAreNotCommittedAfterADropEvenOneThatRaces() throws IOException {
    change(SchemaChange.add(column("strategy", "7001", "string")));
    InFlight without = write((String) null);
    InFlight with = write("VWAP");
    Table racing =
        Interference.beforeCommit(
            lake.loadAgain(), () -> change(SchemaChange.drop(ORDERS, "strategy", REFUSE)));

    assertThatThrownBy(() -> with.commit(racing)).hasMessageContaining("column was dropped");
    without.commit(table);
    assertThat(values("sequence")).containsExactly(0L);
  }

  @Test
  void aDropSeesValuesThatWereCommittedAfterItsCheck() throws IOException {
    change(SchemaChange.add(column("strategy", "7001", "string")));
    InFlight with = write("VWAP");
    Table racing = Interference.beforeCommit(lake.loadAgain(), () -> with.commit(table));

    assertThatThrownBy(() -> SchemaChange.drop(ORDERS, "strategy", REFUSE).commit(() -> racing))
        .hasMessageContaining("its values (1) would be lost");
    assertThat(values("strategy")).containsExactly("VWAP");
  }

  @Test
  void twoAddsThatRaceKeepTheirOwnTags() {
    Table racing =
        Interference.beforeCommit(
            lake.loadAgain(), () -> change(SchemaChange.add(column("a", "1001", "int"))));
    SchemaChange.add(column("b", "1002", "date")).commit(() -> racing);

    assertThat(mapped()).containsExactly(column("a", "1001", "int"), column("b", "1002", "date"));
  }

  @Test
  void refusalsGiveTheReason() {
    table.updateSchema().addColumn("Note", Types.StringType.get()).commit();
    change(SchemaChange.add(column("level", "7001", "long")));

    assertRefused(SchemaChange.widen(ORDERS, "level", MappedType.parse("int")), "narrows it");
    assertRefused(SchemaChange.widen(ORDERS, "level", MappedType.parse("string")), "rewritten");
    assertRefused(SchemaChange.drop(ORDERS, "symbol", DISCARD), "it is built in");
    assertRefused(SchemaChange.drop(ORDERS, "Note", DISCARD), "not mapped from a tag");
    assertRefused(SchemaChange.rename(ORDERS, "lost", "found"), "no such column");
    assertRefused(SchemaChange.rename(ORDERS, "level", "side"), "built in");
    assertRefused(SchemaChange.rename(ORDERS, "level", "note"), "another column has that name");
    assertRefused(SchemaChange.add(column("ts_day", "7002", "date")), "partitioning");
    assertRefused(SchemaChange.add(column("tier", "7001", "long")), "already goes to level");
    assertRefused(SchemaChange.add(column("level", "7002", "long")), "column for tag 7001");
  }

  @Test
  void declaringAddsRenamesAndWidensAtOnceAndNeverDrops() {
    change(SchemaChange.add(column("a", "1", "int")));
    change(SchemaChange.add(column("kept", "3", "int")));
    List<MappedColumn> lines = List.of(column("a", "2", "string"), column("b", "1", "long"));

    assertThat(change(SchemaChange.declare(lines).get(0)))
        .contains("Rename orders.a to b.", "Widen orders.b from int to long.");
    assertThat(change(SchemaChange.declare(lines).get(0))).isEmpty();
    assertRefused(
        SchemaChange.declare(List.of(column("c", "1", "int"))).get(0), "from long to int");
    assertThat(mapped()).containsExactly(lines.get(1), column("kept", "3", "int"), lines.get(0));
  }

  private static MappedColumn column(String name, String tag, String type) {
    return MappedColumn.parse("orders", name, tag, type);
  }

  private List<String> change(SchemaChange change) {
    List<String> effects = change.commit(lake::loadAgain);
    table.refresh();
    return effects;
  }

  private void assertRefused(SchemaChange change, String cause) {
    assertThatThrownBy(() -> change(change))
        .isInstanceOf(TapelakeException.class)
        .hasMessageContaining(cause);
  }

  private List<MappedColumn> mapped() {
    table.refresh();
    return Mappings.of(table, table.schema(), ORDERS).columns();
  }

  /** A row for each value of tag 7001, which a null leaves out. */
  private InFlight write(String... tags) throws IOException {
    BatchBuilder builder = new BatchBuilder(ORDERS);
    for (String tag : tags) {
      Event event = new Event(ORDERS).set(Column.SEQUENCE, sequence++).extra("other", "kept");
      builder.add(tag == null ? event : event.extra("7001", tag));
    }

    try (BatchWriter writer = new BatchWriter(table, ORDERS)) {
      writer.write(Load.take(builder, ORDERS, 0));
      Set<Integer> filled = writer.filledColumns();
      return new InFlight(writer.finish(), filled);
    }
  }

  private void store(String... tags) throws IOException {
    write(tags).commit(table);
  }

  private List<String> decodedTags() throws IOException {
    Mappings mappings = Mappings.of(table, table.schema(), ORDERS);
    return rows().stream().map(row -> mappings.decodedExtra(row).get("7001")).toList();
  }

  private List<Object> values(String column) throws IOException {
    return rows().stream().map(row -> row.getField(column)).toList();
  }

  private List<Record> rows() throws IOException {
    table.refresh();
    return sorted(IcebergGenerics.read(table).build());
  }

  private List<Record> rows(long snapshot) throws IOException {
    return sorted(IcebergGenerics.read(table).useSnapshot(snapshot).build());
  }

  private static List<Record> sorted(CloseableIterable<Record> records) throws IOException {
    List<Record> rows = new ArrayList<>();
    try (records) {
      records.forEach(rows::add);
    }

    rows.sort(Comparator.comparing(row -> (Long) row.getField("sequence")));
    return rows;
  }

  private static Map<Object, Object> extra(Record row) {
    return new HashMap<>((Map<?, ?>) row.getField("extra"));
  }
}
