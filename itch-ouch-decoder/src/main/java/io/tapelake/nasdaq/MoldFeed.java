package io.tapelake.nasdaq;

import io.tapelake.events.live.CommitPace;
import io.tapelake.events.live.FeedSettings;
import io.tapelake.events.live.Gateway;
import io.tapelake.events.live.LiveFeed;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Receives ITCH 5.0 over MoldUDP64, from one line or two, and asks a request server for what is
 * missing. It shares its channels with {@link Capture}.
 */
public final class MoldFeed implements LiveFeed {
  private static final int RECEIVE_BUFFER_BYTES = 16 << 20;
  private static final long TICK_MILLIS = 5;

  // Taken from one socket before the others have their turn.
  private static final int BURST = 64;

  private final FeedSettings settings;
  private final Clock clock;
  private final Map<String, InetSocketAddress> lines = new LinkedHashMap<>();
  private final Map<String, String> interfaces = new HashMap<>();
  private final @Nullable InetSocketAddress requestServer;
  private final MoldReceiver.Rules rules;

  /** Reads and checks the keys, and opens nothing. */
  public MoldFeed(FeedSettings settings) {
    this(settings, Clock.systemUTC());
  }

  MoldFeed(FeedSettings settings, Clock clock) {
    this.settings = settings;
    this.clock = clock;
    Optional<String> shared = settings.optional("interface");
    for (String line : List.of("line-a", "line-b")) {
      settings
          .optional(line + "-interface")
          .or(() -> shared)
          .ifPresent(n -> interfaces.put(line, n));
      if (line.equals("line-a") || settings.optional(line).isPresent()) {
        lines.put(line, settings.address(line));
      }
    }

    this.requestServer =
        settings.optional("request-server").isPresent() ? settings.address("request-server") : null;
    this.rules =
        new MoldReceiver.Rules(
            settings.venue().orElse("XNAS"),
            settings.optional("channel").orElse(null),
            TimeUnit.MILLISECONDS.toNanos(settings.number("gap-wait-ms", 250, 1, 60_000)),
            (int) settings.number("request-attempts", 8, 1, 1000),
            settings.number("buffer-mb", Allowance.DEFAULT_BYTES >> 20, 1, 16_384) << 20);
  }

  @Override
  public void run(Gateway gateway) throws IOException, InterruptedException {
    List<DatagramChannel> sockets = new ArrayList<>();
    try (Selector selector = Selector.open()) {
      List<String> places = new ArrayList<>();
      for (Map.Entry<String, InetSocketAddress> line : lines.entrySet()) {
        places.add(listen(line.getKey(), line.getValue(), open(selector, sockets)));
      }

      Consumer<ByteBuffer> requests = null;
      if (requestServer != null) {
        requests =
            requester(resolve("request-server", requestServer), open(selector, sockets), gateway);
      }

      try (MoldReceiver receiver = new MoldReceiver(rules, gateway, requests)) {
        gateway.ready("receives MoldUDP64 on " + String.join(" and ", places));
        try {
          receive(selector, sockets, receiver);
        } catch (ClosedByInterruptException stopped) {
          // The same as an interrupt between two reads.
        }

        Thread.interrupted();
        receiver.stop();
      }
    } finally {
      for (DatagramChannel socket : sockets) {
        socket.close();
      }
    }

    throw new InterruptedException();
  }

  private void receive(Selector selector, List<DatagramChannel> sockets, MoldReceiver receiver)
      throws IOException {
    ByteBuffer buffer = ByteBuffer.allocate(1 << 16);
    Slice datagram = new Slice();
    CommitPace pace = new CommitPace();
    boolean received = false;
    while (!Thread.currentThread().isInterrupted()) {
      boolean paused = true;
      for (DatagramChannel socket : sockets) {
        for (int i = 0; i < BURST && socket.receive(buffer.clear()) != null; i++) {
          paused = false;
          receiver.accept(datagram.wrap(buffer.array(), 0, buffer.position()), Arrival.now(clock));
        }
      }

      receiver.recover(System.nanoTime());
      received |= !paused;
      if (paused || pace.isOverdue()) {
        pace.commit(receiver::commit, paused && received);
        received = false;
      }

      if (paused) {
        selector.select(TICK_MILLIS);
        selector.selectedKeys().clear();
      }
    }
  }

  private static DatagramChannel open(Selector selector, List<DatagramChannel> sockets)
      throws IOException {
    DatagramChannel socket = DatagramChannel.open(StandardProtocolFamily.INET);
    sockets.add(socket);
    socket.setOption(StandardSocketOptions.SO_RCVBUF, RECEIVE_BUFFER_BYTES);
    socket.configureBlocking(false).register(selector, SelectionKey.OP_READ);
    return socket;
  }

  private String listen(String key, InetSocketAddress given, DatagramChannel socket)
      throws IOException {
    InetSocketAddress address = resolve(key, given);
    NetworkInterface card = address.getAddress().isMulticastAddress() ? card(key) : null;
    try {
      // Bound to the group, the socket gets no other group's packets to the same port.
      socket.setOption(StandardSocketOptions.SO_REUSEADDR, card != null).bind(address);
      if (card != null) {
        socket.join(address.getAddress(), card);
      }
    } catch (IOException e) {
      throw settings.bad(key, "nothing can be received there (" + e.getMessage() + ")");
    }

    return given.getHostString() + ":" + socket.socket().getLocalPort();
  }

  private NetworkInterface card(String line) throws IOException {
    String name = interfaces.get(line);
    if (name == null) {
      throw settings.bad("interface", "it must be set, because " + line + " is a multicast group");
    }

    NetworkInterface card = NetworkInterface.getByName(name);
    if (card == null) {
      throw settings.bad("interface", "this machine has no network interface of that name");
    }

    return card;
  }

  private static Consumer<ByteBuffer> requester(
      InetSocketAddress server, DatagramChannel socket, Gateway gateway) throws IOException {
    boolean local = server.getAddress().isLoopbackAddress();
    socket.bind(local ? new InetSocketAddress(server.getAddress(), 0) : null);
    Set<String> said = new HashSet<>();
    return request -> {
      try {
        socket.send(request, server);
      } catch (IOException e) {
        // The lines still work, so this only counts as a request without an answer.
        if (e.getMessage() != null && said.add(e.getMessage())) {
          gateway.say("Cannot reach the request server: " + e.getMessage() + ".");
        }
      }
    };
  }

  private InetSocketAddress resolve(String key, InetSocketAddress address) {
    InetSocketAddress found = new InetSocketAddress(address.getHostString(), address.getPort());
    if (!(found.getAddress() instanceof Inet4Address)) {
      throw settings.bad(key, "its host has no IPv4 address");
    }

    return found;
  }
}
