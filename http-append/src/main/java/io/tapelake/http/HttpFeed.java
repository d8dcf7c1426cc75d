package io.tapelake.http;

import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.tapelake.events.TapelakeException;
import io.tapelake.events.live.FeedSettings;
import io.tapelake.events.live.Gateway;
import io.tapelake.events.live.LiveFeed;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Clock;
import javax.net.ssl.SSLContext;

/**
 * The feed of type {@code http}: takes order events at {@code POST /v1/channels/{name}/events}, and
 * answers once Kafka has them. It outlives a failure of Kafka, during which it answers 503.
 */
public final class HttpFeed implements LiveFeed {
  private static final int BACKLOG = 256;
  private static final long WATCH_EVERY_MS = 50;

  static {
    // Without it each reply waits 40 ms for the acknowledgement of its headers.
    System.setProperty("sun.net.httpserver.nodelay", "true");
  }

  private final HttpSettings settings;
  private final Clock clock;

  /** Reads and checks the feed's keys, and opens nothing. */
  public HttpFeed(FeedSettings settings) {
    this(settings, Clock.systemUTC());
  }

  HttpFeed(FeedSettings settings, Clock clock) {
    this.settings = HttpSettings.read(settings);
    this.clock = clock;
  }

  @Override
  public void run(Gateway gateway) throws IOException, InterruptedException {
    HttpServer server = bind();
    Senders senders = new Senders(gateway, settings, clock);
    RequestThreads threads = new RequestThreads(settings.clientTimeout());
    server.setExecutor(threads);
    server.createContext("/", new Endpoint(settings.tokens(), senders, threads, clock));
    server.start();
    try {
      announce(gateway, server.getAddress());
      while (true) {
        Thread.sleep(WATCH_EVERY_MS);
        threads.dropSlowClients();
      }
    } finally {
      try {
        senders.stop();
        threads.drain();
      } finally {
        threads.abort();
        server.stop(0);
      }
    }
  }

  private HttpServer bind() {
    SSLContext tls = settings.tls() == null ? null : settings.tls().load();
    String host = settings.address().getHostString();
    int port = settings.address().getPort();
    try {
      InetSocketAddress address = new InetSocketAddress(InetAddress.getByName(host), port);
      if (tls == null) {
        return HttpServer.create(address, BACKLOG);
      }

      HttpsServer server = HttpsServer.create(address, BACKLOG);
      server.setHttpsConfigurator(new HttpsConfigurator(tls));
      return server;
    } catch (IOException e) {
      throw new TapelakeException(
          "Cannot listen on " + host + ":" + port + ": " + e.getMessage() + ".", e);
    }
  }

  private void announce(Gateway gateway, InetSocketAddress bound) {
    String host = settings.address().getHostString();
    String place = (host.contains(":") ? "[" + host + "]" : host) + ":" + bound.getPort();
    if (settings.tls() == null && !bound.getAddress().isLoopbackAddress()) {
      gateway.say("Tokens and orders reach " + place + " unencrypted; set key-store to use TLS.");
    }

    gateway.ready("accepts events on " + (settings.tls() == null ? "http://" : "https://") + place);
  }
}
