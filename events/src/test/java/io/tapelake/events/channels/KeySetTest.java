package io.tapelake.events.channels;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;

class KeySetTest {
  @Test
  void keepsEveryKeyWhenItMovesOffTheHeap() {
    KeySet keys = new KeySet();

    assertThat(new Random(1).longs(400_000).allMatch(keys::add)).isTrue();
    assertThat(new Random(1).longs(400_000).noneMatch(keys::add)).isTrue();
    assertThat(new Random(2).longs(400_000).noneMatch(keys::contains)).isTrue();
  }

  @Test
  void zeroIsAKeyLikeAnyOther() {
    KeySet keys = new KeySet();

    assertThat(keys.contains(0)).isFalse();
    assertThat(keys.add(0)).isTrue();
    assertThat(keys.add(0)).isFalse();
  }
}
