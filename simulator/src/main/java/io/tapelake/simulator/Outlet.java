package io.tapelake.simulator;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;

/** Serves one {@link MessageLog} on loopback, from threads of its own. */
interface Outlet extends Closeable {
  long IDLE_NANOS = 500_000;

  /** Whether a listener has come, as far as the transport can tell. */
  boolean isHeard();

  /** Whether the whole day has been sent to a listener. */
  boolean isDrained();

  /** This feed's keys for {@code tapelake listen}. */
  List<String> settings();

  @SuppressWarnings("AddressSelection") // The listener's settings name this one address.
  static InetSocketAddress loopback(int port) {
    return new InetSocketAddress("127.0.0.1", port);
  }

  /** Runs work that ends, with an exception, when its socket is closed at either end. */
  static void spawn(String name, SocketWork work) {
    Thread thread =
        new Thread(
            () -> {
              try {
                work.run();
              } catch (IOException closed) {
                // A listener that left may come back, and one that never does is reported at the
                // end.
              }
            },
            "simulate-" + name);
    thread.setDaemon(true);
    thread.start();
  }

  interface SocketWork {
    void run() throws IOException;
  }
}
