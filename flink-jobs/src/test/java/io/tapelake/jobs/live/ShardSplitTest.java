package io.tapelake.jobs.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;

class ShardSplitTest {
  // Savepoints hold these bytes for ever.
  private static final byte[] VERSION_1 =
      HexFormat.of().parseHex("00000003" + "0000000100000000" + "0000000000000007");

  private final ShardSplit.Serializer serializer = new ShardSplit.Serializer();

  @Test
  void theFirstVersionIsRead() throws IOException {
    assertThat(serializer.deserialize(1, VERSION_1)).isEqualTo(new ShardSplit(3, 1L << 32, 7));
  }

  @Test
  void aLaterVersionIsRefused() {
    assertThatThrownBy(() -> serializer.deserialize(serializer.getVersion() + 1, VERSION_1))
        .hasMessageContaining("a later release");
  }
}
