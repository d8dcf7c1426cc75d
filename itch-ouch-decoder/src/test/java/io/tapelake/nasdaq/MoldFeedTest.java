package io.tapelake.nasdaq;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.paritytrading.nassau.moldudp64.MoldUDP64DownstreamPacket;
import com.paritytrading.nassau.moldudp64.MoldUDP64MessageStore;
import com.paritytrading.nassau.moldudp64.MoldUDP64RequestServer;
import com.paritytrading.nassau.moldudp64.MoldUDP64Server;
import io.tapelake.events.EventTable;
import io.tapelake.events.live.FeedSettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.time.Clock;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(40)
class MoldFeedTest {
  private static final List<byte[]> MESSAGES = Flow.itch(1200, 2);
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  private final Store store = new Store();

  @Test
  void lossRepeatsAndDisorderGiveEveryRecoverableMessageOnceAndEachGap() throws Exception {
    LongPredicate gone = number -> (number >= 301 && number <= 303) || number == 1200;
    Random random = new Random(3);
    try (Rewinder server = new Rewinder(gone);
        Running feed = start("line-b=0", server.key(), "gap-wait-ms=100", "request-attempts=5")) {
      List<Integer> firsts = new ArrayList<>(IntStream.range(0, 200).boxed().toList());
      for (int i = 0; i < firsts.size(); i += 8) {
        Collections.shuffle(firsts.subList(i, i + 8), random);
      }

      for (int packet : firsts) {
        for (int copy = 0; copy < 3; copy++) {
          if (packet != 50 && packet != 199 && random.nextInt(10) < 4) {
            send(feed, copy % 2, mold(6 * packet + 1, 6 * packet + 6));
          }
        }
      }

      feed.await(
          () -> send(feed, 0, Packets.header("DAY", 1201, 0xFFFF)) && store.gaps().size() == 2);
    }

    assertThat(store.gaps()).containsExactly("301-303", "1200-1200");
    assertThat(store.rows(EventTable.MARKET_DATA, "sequence"))
        .isEqualTo(
            LongStream.rangeClosed(1, 1200)
                .filter(gone.negate())
                .mapToObj(Long::toString)
                .toList());
    assertThat(store.openSinks).hasValue(0);

    assertThat(store.load(capture()).stored()).isEqualTo(4);
    assertThat(store.rows(EventTable.MARKET_DATA, "channel", "sequence"))
        .hasSize(1200)
        .doesNotHaveDuplicates();
  }

  @Test
  void restartsGiveTheColumnsOfOneRun() throws Exception {
    try (Rewinder server = new Rewinder(number -> false)) {
      for (int rows : new int[] {150, 500, 900}) {
        store.failAt = rows;
        try (Running feed = start(server.key())) {
          send(feed, 0, mold(1195, 1200));
          assertThat(feed.ending.get()).hasMessage("Kafka is gone");
        }
      }

      store.failAt = Integer.MAX_VALUE;
      try (Running feed = start(server.key())) {
        send(feed, 0, Packets.header("DAY", 1201, 0));
        feed.await(() -> store.count(EventTable.MARKET_DATA) == 1200);
      }
    }

    assertThat(store.rows(EventTable.MARKET_DATA)).isEqualTo(uninterrupted());
    assertThat(store.gaps()).isEmpty();
    assertThat(store.openSinks).hasValue(0);
  }

  @Test
  void joinsAGroupThatNassauSendsTo() throws Exception {
    try (Running feed = start("line-a=239.255.7.7:0", "interface=" + loopbackCard().getName());
        DatagramChannel channel = DatagramChannel.open(StandardProtocolFamily.INET)) {
      channel.setOption(StandardSocketOptions.IP_MULTICAST_IF, loopbackCard());
      channel
          .setOption(StandardSocketOptions.IP_MULTICAST_TTL, 0)
          .bind(new InetSocketAddress(LOOPBACK, 0));
      channel.connect(new InetSocketAddress("239.255.7.7", port(feed, 0)));
      MoldUDP64DownstreamPacket packet = new MoldUDP64DownstreamPacket();
      for (byte[] message : MESSAGES.subList(0, 20)) {
        packet.put(ByteBuffer.wrap(message));
      }

      new MoldUDP64Server(channel, "DAY").send(packet);
      feed.await(() -> store.count(EventTable.MARKET_DATA) == 20);
    }

    assertThat(store.rows(EventTable.MARKET_DATA)).isEqualTo(uninterrupted().subList(0, 20));
  }

  @Test
  void aHoleIsAGapOnlyOnceItIsGivenUp() {
    try (MoldReceiver receiver = receiver(null, 1 << 20)) {
      accept(receiver, mold(1, 2), 0);
      accept(receiver, mold(5, 6), 0);
      receiver.recover(0);
      receiver.recover(99);
      accept(receiver, mold(3, 4), 0);
      accept(receiver, mold(9, 9), 0);
      accept(receiver, new byte[] {1, 2, 3}, 0);
      receiver.recover(150);
      receiver.commit();
      assertThat(store.gaps()).isEmpty();

      receiver.recover(250);
      receiver.commit();
    }

    assertThat(store.gaps()).containsExactly("7-8");
    assertThat(store.rows(EventTable.MARKET_DATA, "sequence"))
        .containsExactly("1", "2", "3", "4", "5", "6", "9");
    assertThat(store.count(EventTable.DEAD_LETTERS)).isEqualTo(1);
  }

  @Test
  void whatDoesNotFitInTheBufferIsAskedForAgain() {
    List<ByteBuffer> requests = new ArrayList<>();
    try (MoldReceiver receiver = receiver(requests::add, 2000)) {
      accept(receiver, mold(2, 1200), 0);
      for (receiver.recover(0); !requests.isEmpty(); receiver.recover(0)) {
        ByteBuffer request = requests.remove(0);
        int first = (int) request.getLong(10);
        accept(receiver, mold(first, first + request.getShort(18) - 1), 0);
      }

      receiver.commit();
    }

    assertThat(store.rows(EventTable.MARKET_DATA)).isEqualTo(uninterrupted());
  }

  @Test
  void aSessionKeepsItsDayPastMidnightUntilItStartsAgain() {
    try (MoldReceiver receiver = receiver(null, 1 << 20)) {
      accept(receiver, mold(1, 2), 0);
      receiver.stop();
    }

    try (MoldReceiver receiver = receiver(null, 1 << 20)) {
      accept(receiver, mold(3, 3), 15);
      accept(receiver, mold(1, 1), 18);
      receiver.stop();
      assertThat(store.openSinks).hasValue(1);
    }

    assertThat(store.rows(EventTable.MARKET_DATA, "trading_date", "sequence"))
        .containsExactly("2024-04-29 1", "2024-04-29 2", "2024-04-29 3", "2024-04-30 1");
  }

  @Test
  void aSessionKeepsItsDayOverAWeekendUnlessItsNameIsUsedDaily() {
    try (MoldReceiver receiver = receiver(null, 1 << 20)) {
      accept(receiver, mold(1, 2), 0);
      receiver.stop();
    }

    try (MoldReceiver receiver = receiver(null, 1 << 20)) {
      accept(receiver, mold(3, 3), 72);
      receiver.stop();
    }

    assertThat(store.rows(EventTable.MARKET_DATA, "trading_date", "sequence"))
        .containsExactly("2024-04-29 1", "2024-04-29 2", "2024-04-29 3");
    LocalDate monday = LocalDate.parse("2024-04-29");
    assertThat(SessionDays.began(monday, day -> day.isBefore(monday.minusDays(2)) ? 5 : 0, 9))
        .isEqualTo(monday);
  }

  @Test
  void aStopBehindAHoleLeavesAGapThatTheNextRunFills() {
    try (MoldReceiver receiver = receiver(request -> {}, 1 << 20)) {
      accept(receiver, mold(1, 2), 0);
      accept(receiver, mold(5, 6), 0);
      receiver.stop();
    }

    assertThat(store.gaps()).containsExactly("3-6");
    try (MoldReceiver receiver = receiver(request -> {}, 1 << 20)) {
      accept(receiver, mold(3, 6), 0);
      receiver.stop();
    }

    assertThat(store.rows(EventTable.MARKET_DATA)).isEqualTo(uninterrupted().subList(0, 6));
  }

  @Test
  void badSettingsAreNamed() {
    assertThatThrownBy(() -> new MoldFeed(Running.settings()))
        .hasMessageContaining("feed.test.line-a");
    assertThatThrownBy(() -> new MoldFeed(Running.settings("line-a=239.255.7.7:0")).run(store))
        .hasMessageContaining("feed.test.interface");
  }

  private MoldReceiver receiver(Consumer<ByteBuffer> requests, long buffer) {
    return new MoldReceiver(new MoldReceiver.Rules("XNAS", null, 100, 3, buffer), store, requests);
  }

  private static void accept(MoldReceiver receiver, byte[] packet, int hours) {
    receiver.accept(
        Slice.of(packet), Arrival.now(Clock.offset(Running.CLOCK, Duration.ofHours(hours))));
  }

  private Running start(String... keys) throws InterruptedException {
    FeedSettings settings =
        Running.settings(
            Stream.concat(Stream.of("line-a=0"), Stream.of(keys)).toArray(String[]::new));
    MoldFeed feed = new MoldFeed(settings, Running.CLOCK);
    settings.requireAllUsed();
    return new Running(feed, store);
  }

  private static NetworkInterface loopbackCard() throws IOException {
    return NetworkInterface.getByInetAddress(LOOPBACK);
  }

  private static int port(Running feed, int line) {
    String place = feed.ready.split(" and ", -1)[line];
    return Integer.parseInt(place.substring(place.lastIndexOf(':') + 1));
  }

  private static boolean send(Running feed, int line, byte[] packet) {
    try (DatagramSocket socket = new DatagramSocket(0, LOOPBACK)) {
      socket.send(new DatagramPacket(packet, packet.length, LOOPBACK, port(feed, line)));
      return true;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static byte[] mold(int first, int last) {
    return Packets.mold("DAY", first, MESSAGES.subList(first - 1, last));
  }

  private static byte[] capture() {
    return new Packets().udp(mold(1, 1200)).pcap();
  }

  private static List<Map<String, Object>> uninterrupted() {
    Store clean = new Store();
    clean.load(capture());
    return clean.rows(EventTable.MARKET_DATA);
  }

  /** Nassau's request server, which has lost some messages for good. */
  private static final class Rewinder implements AutoCloseable {
    private final DatagramChannel channel =
        DatagramChannel.open().bind(new InetSocketAddress(LOOPBACK, 0));

    Rewinder(LongPredicate gone) throws IOException {
      MoldUDP64RequestServer server = new MoldUDP64RequestServer(channel);
      MoldUDP64MessageStore messages =
          (buffer, first, wanted) -> {
            int count = 0;
            while (count < Math.min(wanted, 20) && !gone.test(first + count)) {
              buffer.put(Wire.framed(MESSAGES.get((int) first + count++ - 1)));
            }

            return count;
          };
      new Thread(
              () -> {
                try {
                  while (channel.isOpen()) {
                    server.serve(messages);
                  }
                } catch (IOException closed) {
                  // The test is over.
                }
              })
          .start();
    }

    String key() {
      return "request-server=" + channel.socket().getLocalPort();
    }

    @Override
    public void close() throws IOException {
      channel.close();
    }
  }
}
