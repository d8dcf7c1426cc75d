package io.tapelake.deploy;

import io.tapelake.events.TapelakeException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Chooses and checks ports on loopback. */
final class Ports {
  // Below 32768, where the ports that systems give to outgoing connections begin.
  private static final int FIRST = 20_000;
  private static final int BLOCK_SIZE = 10;
  private static final int BLOCKS = 1_000;

  private Ports() {}

  /**
   * The first port of a free block. The search starts at a hash of the home's path, so that two
   * homes are unlikely to share a block even if one is down when the other is set up.
   */
  static int freeBlock(Path home, IntPredicate isFree) {
    int start = Math.floorMod(home.toString().hashCode(), BLOCKS);
    for (int i = 0; i < BLOCKS; i++) {
      int first = FIRST + (start + i) % BLOCKS * BLOCK_SIZE;
      if (IntStream.range(first, first + BLOCK_SIZE).allMatch(isFree)) {
        return first;
      }
    }

    throw new TapelakeException(
        "Cannot find %d free ports in a row from %d to %d."
            .formatted(BLOCK_SIZE, FIRST, FIRST + BLOCKS * BLOCK_SIZE - 1));
  }

  static InetSocketAddress address(int port) throws UnknownHostException {
    return new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), port);
  }

  static boolean isFree(int port) {
    try (ServerSocket socket = new ServerSocket()) {
      // As the servers do, so that the closed connections of an earlier run do not count.
      socket.setReuseAddress(true);
      socket.bind(address(port));
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  static void requireFree(Home home, Settings settings, Service service) {
    requireFree(home, settings, service, service.ports());
  }

  static void requireFree(Home home, Settings settings, Daemon service, List<Key> keys) {
    for (Key key : keys) {
      if (!isFree(settings.port(key))) {
        throw new TapelakeException(
            "Cannot start %s, as port %d is taken: free it, or change %s in %s."
                .formatted(service.title(), settings.port(key), key.text(), home.settingsFile()));
      }
    }
  }
}
