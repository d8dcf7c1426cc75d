package io.tapelake.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.ServerSocket;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class PortsTest {
  private static final Path HOME = Path.of("/srv/a");

  @Test
  void homesGetBlocksOfTheirOwnEvenWhileAllAreDown() {
    assertThat(Ports.freeBlock(HOME, port -> true))
        .isNotEqualTo(Ports.freeBlock(Path.of("/srv/b"), port -> true));
  }

  @Test
  void passesOverABlockWithOneTakenPort() {
    int usual = Ports.freeBlock(HOME, port -> true);

    assertThat(Ports.freeBlock(HOME, port -> port != usual + 4)).isEqualTo(usual + 10);
  }

  @Test
  void searchesTheWholeRange() {
    assertThat(Ports.freeBlock(HOME, port -> port < 20_010)).isEqualTo(20_000);
    assertThatThrownBy(() -> Ports.freeBlock(HOME, port -> false))
        .hasMessage("Cannot find 10 free ports in a row from 20000 to 29999.");
  }

  @Test
  void seesAListener() throws IOException {
    try (ServerSocket listener = new ServerSocket()) {
      listener.bind(Ports.address(0));

      assertThat(Ports.isFree(listener.getLocalPort())).isFalse();
      assertThat(Ports.isFree(0)).isTrue();
    }
  }
}
