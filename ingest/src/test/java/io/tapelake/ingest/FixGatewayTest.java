package io.tapelake.ingest;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.catalog.CatalogServer;
import io.tapelake.catalog.CatalogSettings;
import io.tapelake.events.Column;
import io.tapelake.events.DecodeOptions;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import io.tapelake.events.EventValues;
import io.tapelake.events.channels.Counts;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.events.kafka.TopicReader;
import io.tapelake.events.kafka.Topics;
import io.tapelake.tables.Lake;
import io.tapelake.testing.TestBroker;
import java.io.EOFException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import quickfix.Message;

/** A live FIX feed under the real supervisor, with real Kafka and a real catalog. */
class FixGatewayTest {
  private static final int REPORTS = Integer.getInteger("tapelake.fix.reports", 3000);
  private static final int KILLS = Integer.getInteger("tapelake.fix.kills", 1);
  private static final int DAYS = Integer.getInteger("tapelake.fix.days", 5);
  private static final Duration PATIENCE = Duration.ofMinutes(3);
  private static final int UNSAVED = 150;

  @TempDir private static Path folder;
  private static TestBroker broker;
  private static CatalogServer server;
  private static CatalogSettings catalog;

  private final List<String> log = new CopyOnWriteArrayList<>();

  @BeforeAll
  static void startServers() throws Exception {
    broker = new TestBroker(Files.createDirectory(folder.resolve("kafka")));
    Map<String, String> clients = Map.of(FixGatewayProcess.CLIENT, FixGatewayProcess.SECRET);
    server = CatalogServer.start(folder.resolve("catalog"), 0, clients);
    catalog = server.settings(FixGatewayProcess.CLIENT);
    try (Lake lake = Lake.open(catalog)) {
      lake.createTables();
    }
  }

  @AfterAll
  static void stopServers() {
    server.close();
    broker.close();
  }

  @Test
  void aGatewayThatIsKilledStoresWhatAnUninterruptedOneDoes() throws Exception {
    Setup killed = new Setup("killed");
    List<String> originals;
    int orders;
    Process gateway = killed.launch();
    try (FixCounterparty counterparty = new FixCounterparty(killed.port)) {
      int share = REPORTS / (KILLS + 1);
      for (int kill = 0; kill < KILLS; kill++) {
        await(counterparty::isLoggedOn, killed);
        counterparty.reportUpTo(kill * share + share / 2);
        int awaited = counterparty.nextSequence();
        await(() -> killed.savedSequence() >= awaited, killed);
        counterparty.reportUpTo(kill * share + share * 9 / 10);
        gateway.destroyForcibly().waitFor();
        await(() -> !counterparty.isLoggedOn(), killed);
        counterparty.reportUpTo((kill + 1) * share);
        if (kill % 2 == 0) {
          // A kill between a commit and the saving of its number is too rare to wait for.
          killed.saveSequence(Math.max(1, killed.savedSequence() - UNSAVED));
        }

        gateway = killed.launch();
      }

      await(counterparty::isLoggedOn, killed);
      counterparty.reportUpTo(REPORTS);
      await(() -> killed.savedSequence() >= counterparty.nextSequence(), killed);
      originals = counterparty.originals();
      orders = counterparty.orders();
    } finally {
      gateway.destroyForcibly().waitFor();
    }

    Counts reloaded = killed.load(String.join("\n", originals));
    List<Event> rows = killed.rows(EventTable.ORDERS);
    List<Event> expected = runUninterrupted(originals);

    assertThat(reloaded.stored()).as("what the counterparty's log adds").isZero();
    assertThat(rows.size()).isEqualTo(REPORTS).isEqualTo(expected.size());
    int resent = 0;
    for (int i = 0; i < rows.size(); i++) {
      Event row = rows.get(i);
      if (new String(row.bytes(Column.RAW), ISO_8859_1).contains("\00143=Y\001")) {
        resent++;
        row.set(Column.RAW, expected.get(i).bytes(Column.RAW));
      }

      assertThat(row.has(Column.INGRESS_NS) && row.has(Column.LIMIT_PRICE)).isTrue();
      assertThat(row.strings(Column.FLAGS)).isEmpty();
      assertThat(EventValues.of(row.unset(Column.INGRESS_NS)))
          .isEqualTo(EventValues.of(expected.get(i).unset(Column.INGRESS_NS)));
    }

    Map<String, Set<String>> ordersById =
        rows.stream()
            .collect(
                groupingBy(
                    row -> row.string(Column.ORDER_ID),
                    mapping(row -> row.string(Column.TEXT), toSet())));
    assertThat(ordersById.values()).hasSize(orders).allMatch(names -> names.size() == 1);
    assertThat(resent).as("rows that came only as resends").isPositive();
    assertThat(killed.rows(EventTable.RECEIPTS))
        .anyMatch(receipt -> receipt.number(Column.DUPLICATES) > 0);
  }

  @Test
  void aLogOfEarlierDaysLoadsWithoutStoppingTheSession() throws Exception {
    Setup setup = new Setup("history");
    StringBuilder days = new StringBuilder();
    for (int day = 0; day < DAYS; day++) {
      String date = DateTimeFormatter.BASIC_ISO_DATE.format(LocalDate.of(2020, 1, 1).plusDays(day));
      days.append("8=FIX.4.4|35=8|49=BROKER|56=FIRM|34=2|52=" + date + "-12:00:00|")
          .append("11=OLD" + day + "|150=0|55=IBM|54=1|10=000|\n");
    }

    Feeds feeds = setup.start();
    try (feeds;
        FixCounterparty counterparty = new FixCounterparty(setup.port)) {
      await(counterparty::isLoggedOn, setup);
      counterparty.reportUpTo(10);
      await(() -> setup.savedSequence() >= counterparty.nextSequence(), setup);
      int lines = log.size();

      assertThat(setup.load(days.toString()).stored()).isEqualTo(DAYS);
      counterparty.reportUpTo(20);
      await(() -> setup.savedSequence() >= counterparty.nextSequence(), setup);
      assertThat(log).hasSize(lines);
    }

    assertThat(setup.rows(EventTable.ORDERS)).hasSize(DAYS + 20);
  }

  /** The same reports, byte for byte, over one connection. Later Logons become heartbeats. */
  private List<Event> runUninterrupted(List<String> originals) throws Exception {
    Setup setup = new Setup("uninterrupted");
    Feeds feeds = setup.start();
    try (feeds;
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), setup.port)) {
      for (int i = 0; i < originals.size(); i++) {
        String text = originals.get(i);
        if (i > 0 && !text.contains("\00135=8\001")) {
          Message upkeep = new Message(text);
          upkeep.getHeader().setString(35, "0");
          text = upkeep.toString();
        }

        socket.getOutputStream().write(text.getBytes(ISO_8859_1));
      }

      await(() -> setup.savedSequence() > originals.size(), setup);
    }

    return setup.rows(EventTable.ORDERS);
  }

  private void await(Callable<Boolean> condition, Setup setup) throws Exception {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (!condition.call()) {
      if (System.nanoTime() - deadline > 0) {
        throw new AssertionError(
            "Gave up at number "
                + setup.savedSequence()
                + ": "
                + log
                + Files.readString(setup.output));
      }

      Thread.sleep(5);
    }
  }

  /** One gateway's topics, port, settings and store. */
  private final class Setup {
    final KafkaSettings kafka;
    final int port;
    final Path settings;
    final Path output;
    final Path sequence;

    Setup(String name) throws IOException {
      Path home = Files.createDirectory(folder.resolve(name));
      this.kafka = FixGatewayProcess.kafka(broker.address(), name);
      Topics.create(kafka, Duration.ofDays(1));
      try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
        this.port = free.getLocalPort();
      }

      this.output = Files.createFile(home.resolve("gateway.log"));
      this.sequence = home.resolve("store/FIX.4.4-FIRM-BROKER.targetseqnums");
      this.settings =
          Files.writeString(
              home.resolve("fix.cfg"),
              """
              [DEFAULT]
              SocketReuseAddress=Y
              [SESSION]
              ConnectionType=acceptor
              BeginString=FIX.4.4
              SenderCompID=FIRM
              TargetCompID=BROKER
              FileStorePath=store
              SocketAcceptPort=%d
              """
                  .formatted(port));
    }

    Feeds start() {
      Feeds feeds = new Feeds(kafka, catalog, log::add);
      feeds.start("copy", FixGatewayProcess.feed(settings));
      return feeds;
    }

    Process launch() throws IOException {
      return new ProcessBuilder(
              Path.of(System.getProperty("java.home"), "bin", "java").toString(),
              "-Xmx256m",
              "-XX:TieredStopAtLevel=1",
              "-XX:+UseSerialGC",
              "-Dorg.slf4j.simpleLogger.defaultLogLevel=error",
              "-cp",
              System.getProperty("java.class.path"),
              FixGatewayProcess.class.getName(),
              broker.address(),
              kafka.topicPrefix(),
              server.uri().toString(),
              settings.toString())
          .redirectErrorStream(true)
          .redirectOutput(ProcessBuilder.Redirect.appendTo(output.toFile()))
          .start();
    }

    /** The number that the gateway would ask for after a crash. */
    int savedSequence() throws IOException {
      try (RandomAccessFile file = new RandomAccessFile(sequence.toFile(), "r")) {
        return Integer.parseInt(file.readUTF());
      } catch (EOFException beingWritten) {
        return 1;
      }
    }

    void saveSequence(int next) throws IOException {
      try (RandomAccessFile file = new RandomAccessFile(sequence.toFile(), "rw")) {
        file.writeUTF(Integer.toString(next));
      }
    }

    Counts load(String text) throws IOException {
      Path file = Files.writeString(settings.resolveSibling("session.log"), text, ISO_8859_1);
      try (Loader loader = new Loader(kafka, catalog, PATIENCE)) {
        return loader
            .publish(new FeedFile(file, DecodeOptions.of("session.log")), new LoadListener() {})
            .counts();
      }
    }

    List<Event> rows(EventTable table) {
      List<Event> rows = new ArrayList<>();
      TopicReader.read(kafka, table, partition -> 0, batch -> rows.addAll(batch.events()));
      rows.sort(
          Comparator.comparing(row -> row.has(Column.SEQUENCE) ? row.number(Column.SEQUENCE) : 0));
      return rows;
    }
  }
}
