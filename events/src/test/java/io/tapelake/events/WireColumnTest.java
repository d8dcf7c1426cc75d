package io.tapelake.events;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.InvalidProtocolBufferException;
import io.tapelake.events.v1.EventBatch;
import io.tapelake.events.v1.PackedColumn;
import java.io.IOException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Holds the fast coder to protobuf's own. */
class WireColumnTest {
  @Test
  void numbersOfEveryLengthAreWrittenAndReadAsProtobufDoes() throws IOException {
    Varints deltas = new Varints();
    PackedColumn.Builder expected = PackedColumn.newBuilder().setName("n");
    for (int bit = 0; bit < Long.SIZE; bit++) {
      for (long value : new long[] {1L << bit, (1L << bit) - 1, -1L >>> bit}) {
        deltas.add(value);
        expected.addDeltas(CodedInputStream.decodeZigZag64(value));
      }
    }

    WireColumn column =
        new WireColumn(PackedColumn.newBuilder().setName("n").build(), deltas, new Varints());
    byte[] bytes = new byte[column.fieldSize()];
    column.writeTo(CodedOutputStream.newInstance(bytes));

    assertThat(bytes).isEqualTo(EventBatch.newBuilder().addColumns(expected).build().toByteArray());
    assertThat(read(bytes).getColumnsList()).containsExactly(expected.build());
  }

  @Test
  void aFieldMayComeInPiecesAndNumberByNumber() throws IOException {
    // One column: deltas 1 alone, then 2 and 3 packed, then -1 alone. Then the row count.
    byte[] bytes = HexFormat.of().parseHex("5208" + "1802" + "1a020406" + "1801" + "4004");

    assertThat(read(bytes).getColumns(0).getDeltasList()).containsExactly(1L, 2L, 3L, -1L);
    assertThat(read(bytes)).isEqualTo(EventBatch.parseFrom(bytes));
  }

  @Test
  void aNumberOfMoreThan64BitsIsRefused() {
    byte[] bytes = HexFormat.of().parseHex("520c" + "1a0a" + "ff".repeat(9) + "02");

    assertThatThrownBy(() -> read(bytes)).isInstanceOf(BatchException.class);
  }

  @Test
  void endlessColumnsAreNotAllKept() throws IOException {
    byte[] bytes = HexFormat.of().parseHex("5200".repeat(10_000));

    assertThat(read(bytes).getColumnsCount()).isEqualTo(Column.values().length + 1);
  }

  @Property(tries = 5000, seed = "1")
  void damagedBytesMeanWhatTheyMeanToProtobuf(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    byte[] bytes = batch(random).toByteArray();
    for (int damaged = random.nextInt(3); damaged > 0; damaged--) {
      bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
    }

    EventBatch expected;
    try {
      expected = EventBatch.parseFrom(bytes);
    } catch (InvalidProtocolBufferException e) {
      assertThatThrownBy(() -> read(bytes))
          .isInstanceOfAny(IOException.class, BatchException.class);
      return;
    }

    assertThat(read(bytes)).isEqualTo(expected);
  }

  // Damage cannot join these into ten bytes, whose last protobuf reads in more than one way.
  private static EventBatch batch(Random random) {
    List<Long> numbers =
        LongStream.generate(() -> random.nextLong() >> random.nextInt(44, 64))
            .limit(random.nextInt(6))
            .boxed()
            .toList();
    return EventBatch.newBuilder()
        .setTable("t")
        .addDictionary(ByteString.copyFromUtf8("a"))
        .addColumns(PackedColumn.newBuilder().setName("n").addAllDeltas(numbers))
        .addColumns(PackedColumn.newBuilder().addCodes(random.nextInt(300)).addCodes(0).addSizes(2))
        .build();
  }

  private static EventBatch read(byte[] bytes) throws IOException {
    EventBatch.Builder batch = EventBatch.newBuilder();
    for (WireColumn wire : WireColumn.readAll(bytes, batch)) {
      PackedColumn.Builder column = wire.rest().toBuilder();
      Arrays.stream(wire.deltas().values())
          .forEach(delta -> column.addDeltas(CodedInputStream.decodeZigZag64(delta)));
      Arrays.stream(wire.codes().values()).forEach(code -> column.addCodes((int) code));
      batch.addColumns(column);
    }

    return batch.build();
  }
}
