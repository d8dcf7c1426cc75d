package io.tapelake.http;

import io.tapelake.events.live.FeedSettings;
import java.net.InetSocketAddress;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The checked keys of one feed. */
record HttpSettings(
    InetSocketAddress address,
    Tokens tokens,
    @Nullable Tls tls,
    @Nullable String venue,
    Duration clientTimeout,
    Duration commitTimeout,
    int finishedOrders) {

  private static final InetSocketAddress ADDRESS_DEFAULT =
      InetSocketAddress.createUnresolved("127.0.0.1", 8480);

  static HttpSettings read(FeedSettings settings) {
    return new HttpSettings(
        settings.optional("address").isPresent() ? settings.address("address") : ADDRESS_DEFAULT,
        new Tokens(settings),
        Tls.read(settings),
        settings.venue().orElse(null),
        Duration.ofMillis(settings.number("client-timeout-ms", 10_000, 100, 600_000)),
        Duration.ofMillis(settings.number("commit-timeout-ms", 10_000, 100, 600_000)),
        (int) settings.number("finished-orders", 100_000, 1, 100_000_000));
  }
}
