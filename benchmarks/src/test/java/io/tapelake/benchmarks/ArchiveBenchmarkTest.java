package io.tapelake.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.dynatrace.hash4j.hashing.Hashing;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

class ArchiveBenchmarkTest {
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  @Test
  @EnabledIfSystemProperty(
      named = "tapelake.benchmark-smoke",
      matches = "true",
      disabledReason = "It starts three JVMs and takes a minute")
  void allThreeJobsStoreTheSameRows() {
    int status = run("--events=20000", "--commit-seconds=1", "--jvm-flag=-XX:TieredStopAtLevel=1");

    assertThat(status).as(err.toString()).isZero();
    assertThat(out.toString())
        .contains(
            "| Archive job |", "| Stock, 1 event a record |", "| Stock, 500 events a record |")
        .contains("Every table holds 20,000 rows");
  }

  @Test
  void missingFileIsWrongUsage() {
    assertThat(run("--itch=absent.itch")).isEqualTo(2);
    assertThat(err.toString()).startsWith("Cannot find the file absent.itch.");
  }

  @Test
  void unequalTablesFailTheRun() {
    Result archive = result(Contender.ARCHIVE, 10, 7);

    assertThatThrownBy(
            () -> Result.requireEqualRows(List.of(archive, result(Contender.STOCK, 10, 8)), 10))
        .hasMessageContaining("stored different rows");
    assertThatThrownBy(() -> Result.requireEqualRows(List.of(archive), 9))
        .hasMessageContaining("stored 10 rows for 9 events");
  }

  @Test
  void checksumTellsRowsApart() {
    assertThat(
            Stream.of(
                hash(null, 0L),
                hash(0L, null),
                hash("a", "bc"),
                hash("ab", "c"),
                hash(new BigDecimal("1.00000000"), List.of()),
                hash(new BigDecimal("1.00000001"), List.of()),
                hash(Map.of("a", "b"), List.of("c")),
                hash(Map.of("b", "a"), List.of("c"))))
        .doesNotHaveDuplicates();
  }

  private int run(String... arguments) {
    return ArchiveBenchmark.commandLine()
        .setOut(new PrintWriter(out, true))
        .setErr(new PrintWriter(err, true))
        .execute(arguments);
  }

  private static Result result(Contender contender, long rows, long checksum) {
    return new Result(
        contender, new Cost(Duration.ZERO, Duration.ZERO, 0, 0), new Output(rows, checksum, 1, 1));
  }

  private static long hash(Object first, Object second) {
    Record record =
        GenericRecord.create(
            new Schema(
                Types.NestedField.optional(1, "first", Types.StringType.get()),
                Types.NestedField.optional(2, "second", Types.StringType.get())));
    record.set(0, first);
    record.set(1, second);
    return Output.hash(record, Hashing.komihash5_0().hashStream());
  }
}
