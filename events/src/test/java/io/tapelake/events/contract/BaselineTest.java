package io.tapelake.events.contract;

import static io.tapelake.events.contract.Variants.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import io.tapelake.testing.SharedData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the .proto files and the columns to what each contract version has promised. */
class BaselineTest {
  private static final Path SOURCES = SharedData.checkout().resolve("events/src");
  private static final Path BASELINES = SOURCES.resolve("test/resources/contracts");
  private static final String SEPARATOR = " = ";

  @Test
  void theContractKeepsEveryVersionsPromises() throws IOException {
    Path candidate = Files.createDirectories(Path.of("target", "contracts")).resolve(NOW + ".txt");
    Files.write(
        candidate,
        Contract.current().terms().meanings().entrySet().stream()
            .map(term -> term.getKey() + SEPARATOR + term.getValue())
            .toList());

    assertThat(faults(Contract.current()))
        .as(
            "A contract may only gain fields and columns. To add some, raise"
                + " Batch.CONTRACT_VERSION and copy the new file in events/target/contracts to %s",
            BASELINES)
        .isEmpty();
  }

  @Test
  void everyProtoFileIsPartOfTheContract() throws IOException {
    Path root = SOURCES.resolve("main/protobuf");
    try (Stream<Path> files = Files.walk(root)) {
      assertThat(FileDescriptorSet.parseFrom(Contract.current().descriptorSet()).getFileList())
          .extracting(FileDescriptorProto::getName)
          .containsExactlyInAnyOrderElementsOf(
              files.filter(Files::isRegularFile).map(f -> root.relativize(f).toString()).toList());
    }
  }

  @Test
  void anAdditionNeedsANewNumberAndItsBaseline() throws IOException {
    assertThat(faults(Variants.withColumns(NOW, all -> all + "orders.mood string\n")))
        .containsExactly("column orders.mood was added without a new version number");
    assertThat(
            faults(
                Variants.withBatch(
                    NOW, batch -> batch.addFieldBuilder().setName("mood").setNumber(99))))
        .containsExactly("field tapelake.v1.EventBatch#99 was added without a new version number");
    assertThat(faults(Variants.withColumns(NOW + 1, all -> all + "orders.mood string\n")))
        .containsExactly("version " + (NOW + 1) + " has no baseline");
  }

  @Test
  void aNewNumberDoesNotExcuseAnIncompatibleChange() throws IOException {
    assertThat(
            faults(Variants.withColumns(NOW + 1, all -> all.replace("orders.side string\n", ""))))
        .contains("column orders.side was removed");
    assertThat(faults(Variants.withColumns(NOW + 1, all -> all.replace("ts_ns long", "ts_ns int"))))
        .contains("column orders.ts_ns changed from long to int");
    assertThat(faults(Variants.withBatch(NOW + 1, batch -> batch.getFieldBuilder(2).setNumber(99))))
        .contains("field tapelake.v1.EventBatch#3 was removed");
    assertThat(
            faults(
                Variants.withBatch(
                    NOW + 1,
                    batch ->
                        batch.getFieldBuilder(5).setType(FieldDescriptorProto.Type.TYPE_INT64))))
        .contains(
            "field tapelake.v1.EventBatch#6 changed from sint64 publish_ns to int64 publish_ns");
  }

  private static List<String> faults(Contract contract) throws IOException {
    List<String> faults = new ArrayList<>();
    for (int version = 1; version <= contract.version(); version++) {
      Path baseline = BASELINES.resolve(version + ".txt");
      if (Files.exists(baseline)) {
        Map<String, String> meanings = new TreeMap<>();
        for (String line : Files.readAllLines(baseline)) {
          String[] term = line.split(SEPARATOR, 2);
          meanings.put(term[0], term[1]);
        }

        faults.addAll(contract.terms().conflictsWith(new Terms(version, meanings)));
      } else {
        faults.add("version " + version + " has no baseline");
      }
    }

    return faults;
  }
}
