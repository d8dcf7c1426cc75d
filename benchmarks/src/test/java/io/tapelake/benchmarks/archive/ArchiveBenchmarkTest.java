package io.tapelake.benchmarks.archive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.dynatrace.hash4j.hashing.Hashing;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import picocli.CommandLine;

class ArchiveBenchmarkTest {
  private static final String[] SMALL = {
    "--events=20000", "--runs=1", "--commit-seconds=1", "--jvm-flag=-XX:TieredStopAtLevel=1"
  };

  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  @Test
  @EnabledIfSystemProperty(
      named = "tapelake.benchmark-smoke",
      matches = "true",
      disabledReason = "It starts five JVMs and takes two minutes")
  void allJobsStoreTheSameRows() {
    int status = run(ArchiveBenchmark.commandLine(), SMALL);

    assertThat(status).as(err.toString()).isZero();
    assertThat(out.toString())
        .contains("| Archive job |", "| Stock Flink, 500 events a record |", "| Kafka Connect, ")
        .contains("Every table holds 20,000 rows");
  }

  @Test
  @EnabledIfSystemProperty(
      named = "tapelake.benchmark-smoke",
      matches = "true",
      disabledReason = "It starts four JVMs and takes a minute")
  void junctureGivesTheSameRowsAsTheDecoder() {
    int status = run(LoadBenchmark.commandLine(), SMALL);

    assertThat(status).as(err.toString()).isZero();
    assertThat(out.toString()).contains("| Juncture and", "Every table holds 20,000 rows");
  }

  @Test
  void missingFileIsWrongUsage() {
    assertThat(run(ArchiveBenchmark.commandLine(), "--itch=absent.itch")).isEqualTo(2);
    assertThat(err.toString()).startsWith("Cannot find the file absent.itch.");
  }

  @Test
  void unequalTablesFailTheRun() {
    Agreement agreement = new Agreement(10);
    agreement.check("first", new Output(10, 7));

    assertThatThrownBy(() -> agreement.check("second", new Output(10, 8)))
        .hasMessageContaining("'first' and 'second' stored different rows");
    assertThatThrownBy(() -> new Agreement(9).check("first", new Output(10, 7)))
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

  private int run(CommandLine command, String... arguments) {
    return command
        .setOut(new PrintWriter(out, true))
        .setErr(new PrintWriter(err, true))
        .execute(arguments);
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
