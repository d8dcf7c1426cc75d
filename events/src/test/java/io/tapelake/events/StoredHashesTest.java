package io.tapelake.events;

import static io.tapelake.events.Origin.HASH;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Test;

/** These hashes are stored, so each is checked against the words of its documentation. */
class StoredHashesTest {
  @Test
  void theHashIsXxh3WithoutASeed() {
    assertThat(HASH.hashBytesToLong(new byte[0])).isEqualTo(0x2D06800538D394C2L);
  }

  @Test
  void aDigestFollowsItsDefinition() {
    Event event =
        new Event(EventTable.ORDERS)
            .set(Column.TS_NS, 5)
            .set(Column.SYMBOL, "AAPL")
            .flag("A")
            .flag("B")
            .extra("k", "v");

    long sum =
        pair(text("ts_ns"), 5)
            + pair(text("symbol"), text("AAPL"))
            + pair(text("flags"), text("A") + text("B"))
            + pair(text("extra"), pair(text("k"), text("v")));

    assertThat(new EventDigest().of(event)).isEqualTo(pair(sum, 0));
  }

  @Test
  void aShardIsWhereKafkaWouldPutTheSymbolAsAKey() {
    for (String symbol : new String[] {"AAPL", "BRK.B", "株"}) {
      assertThat(Shards.of(symbol, 24))
          .isEqualTo(Utils.toPositive(Utils.murmur2(symbol.getBytes(UTF_8))) % 24);
    }

    assertThat(Shards.of(null, 24)).isZero();
  }

  private static long text(String text) {
    return HASH.hashBytesToLong(text.getBytes(UTF_8));
  }

  private static long pair(long first, long second) {
    return HASH.hashBytesToLong(
        ByteBuffer.allocate(16)
            .order(ByteOrder.LITTLE_ENDIAN)
            .putLong(first)
            .putLong(second)
            .array());
  }
}
