package io.tapelake.tables;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.events.Batch;
import io.tapelake.events.BatchBuilder;
import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import java.io.IOException;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesReader;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridDecoder;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Types;

/** Parquet's own decoders read every bit width and length, and leave no byte over. */
class EncodingsTest {
  @Property(tries = 1_000, seed = "1")
  void runsAndPackedGroups(
      @ForAll long seed,
      @ForAll @IntRange(min = 1, max = 31) int width,
      @ForAll @IntRange(min = 1, max = 20) int longestRun,
      @ForAll @IntRange(max = 1_200) int runs)
      throws IOException {
    SplittableRandom random = new SplittableRandom(seed);
    PageInts ints = new PageInts();
    for (int i = 0; i < runs; i++) {
      ints.addRun(random.nextInt() >>> -width, 1 + random.nextInt(longestRun));
    }

    ByteBufferInputStream in = ints.encode(width).toInputStream();

    RunLengthBitPackingHybridDecoder decoder = new RunLengthBitPackingHybridDecoder(width, in);
    int[] given = new int[ints.size()];
    int[] read = new int[ints.size()];
    for (int i = 0; i < read.length; i++) {
      given[i] = ints.get(i);
      read[i] = decoder.readInt();
    }

    assertThat(read).isEqualTo(given);
    assertThat(in.available()).isZero();
  }

  @Property(tries = 1_000, seed = "2")
  void deltasOverTwoPages(
      @ForAll long seed,
      @ForAll @IntRange(min = 1, max = 64) int width,
      @ForAll @IntRange(max = 300) int count)
      throws IOException {
    SplittableRandom random = new SplittableRandom(seed);
    DeltaEncoder encoder = new DeltaEncoder();
    for (int size : new int[] {300 - count, count}) {
      long[] given = new long[size];
      long value = random.nextLong();
      BatchBuilder builder = new BatchBuilder(EventTable.RECEIPTS);
      Event event = new Event(EventTable.RECEIPTS);
      for (int i = 0; i < size; i++) {
        value += random.nextLong() >> -width;
        given[i] = value;
        builder.add(event.set(Column.DIGEST, value));
      }

      Batch batch = Load.take(builder, EventTable.RECEIPTS, 0);
      for (int first = 0; first < size; first += 77) {
        encoder.add(batch, batch.column(Column.DIGEST), first, Math.min(77, size - first), 1);
      }

      assertThat(readPage(encoder, size)).isEqualTo(given);
    }
  }

  private static long[] readPage(DeltaEncoder encoder, int size) throws IOException {
    Statistics<?> statistics =
        Statistics.createStats(Types.optional(PrimitiveTypeName.INT64).named("digest"));
    ByteBufferInputStream in = encoder.takePage(statistics).bytes().toInputStream();
    DeltaBinaryPackingValuesReader reader = new DeltaBinaryPackingValuesReader();
    reader.initFromPage(size, in);
    assertThat(in.available()).isZero();
    long[] values = new long[size];
    for (int i = 0; i < size; i++) {
      values[i] = reader.readLong();
    }

    return values;
  }
}
