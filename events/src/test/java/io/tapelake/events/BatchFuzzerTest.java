package io.tapelake.events;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** A short run of the fuzz target. It leaves its seeds in target/seeds/batch, for Jazzer. */
class BatchFuzzerTest {
  @Test
  void damagedBatchesAreRefusedOrReadInFull() throws IOException {
    Random random = new Random(1);
    Path seeds = Files.createDirectories(Path.of("target", "seeds", "batch"));
    int accepted = 0;
    for (EventTable table : EventTable.values()) {
      byte[] seed = seed(table, random);
      Files.write(seeds.resolve(table.tableName()), seed);
      assertThat(BatchFuzzer.check(seed)).isTrue();
      for (int i = 0; i < 1000; i++) {
        byte[] data =
            Arrays.copyOf(seed, i % 10 == 0 ? 1 + random.nextInt(seed.length) : seed.length);
        data[random.nextInt(data.length)] ^= (byte) (1 << random.nextInt(8));
        accepted += BatchFuzzer.check(data) ? 1 : 0;
      }
    }

    assertThat(accepted).as("of 4,000, so that both outcomes are tried").isBetween(200, 3800);
  }

  private static byte[] seed(EventTable table, Random random) {
    BatchBuilder builder = new BatchBuilder(table);
    for (int row = 0; row < 5; row++) {
      Event event = new Event(table);
      for (Column column : table.columns()) {
        if (!column.isDerived() && random.nextInt(3) > 0) {
          switch (column.type()) {
            case LONG, INT, DECIMAL, DATE, TIMESTAMP -> event.set(column, random.nextInt());
            case BOOLEAN -> event.set(column, random.nextBoolean());
            case STRING -> event.set(column, "é" + random.nextInt(3));
            case BYTES -> event.set(column, new byte[] {-1, (byte) row});
            case LIST -> event.flag("A").flag("B" + row);
            case MAP -> event.extra("7001", "v" + row).extra("7002", "");
          }
        }
      }

      builder.add(event);
    }

    return builder.take().setChannel("channel").build().toByteArray();
  }
}
