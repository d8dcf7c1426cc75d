package io.tapelake.http;

import static io.tapelake.http.ProtobufTest.order;
import static io.tapelake.http.RunningFeed.line;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Short seeded runs of the Jazzer targets. */
public final class FuzzTest {
  private static final int RUNS = 1500;
  private static final byte[] JSON =
      (line(1, "'quantity':0.25,'limit_price':'1e3','legs':[{'a':[1]}],'extra':{'side':'é'}")
              + line(2, "'accept_ns':'2026-03-02T09:30:00.5+01:00','parent_order_id':'O1'")
              + line(4, "'client_order_id':'B','venue':'XNAS','leaves_quantity':0")
                  .replace("NEW", "FILL")
                  .replace("O4", "O1"))
          .getBytes(UTF_8);
  private static final byte[] PROTOBUF =
      ProtobufTest.body(
          order(1).setQuantity("0.25").setAccount("é").putExtra("wallet", "w1"),
          order(2).setAcceptNs(1772461800000000000L).setParentOrderId("O1"),
          order(4).setEventType("FILL").setOrderId("O1").setLeavesQuantity("0"));

  /**
   * Writes seed corpora for Jazzer to the folders {@code json} and {@code protobuf} of a folder.
   */
  public static void main(String[] args) throws IOException {
    Files.write(Files.createDirectories(Path.of(args[0], "json")).resolve("seed"), JSON);
    Files.write(Files.createDirectories(Path.of(args[0], "protobuf")).resolve("seed"), PROTOBUF);
  }

  @Test
  void json() throws IOException {
    Random random = new Random(1);
    for (int i = 0; i < RUNS; i++) {
      JsonBodyFuzzer.fuzzerTestOneInput(mutate(JSON, random));
    }
  }

  @Test
  void protobuf() throws IOException {
    Random random = new Random(2);
    for (int i = 0; i < RUNS; i++) {
      ProtobufBodyFuzzer.fuzzerTestOneInput(mutate(PROTOBUF, random));
    }
  }

  private static byte[] mutate(byte[] seed, Random random) {
    byte[] bytes = seed.clone();
    for (int changes = random.nextInt(4); changes > 0; changes--) {
      bytes[random.nextInt(bytes.length)] =
          random.nextBoolean() ? seed[random.nextInt(seed.length)] : (byte) random.nextInt();
    }

    return random.nextInt(8) == 0 ? Arrays.copyOf(bytes, random.nextInt(bytes.length)) : bytes;
  }
}
