package io.tapelake.nasdaq;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapelake.events.DecodeOptions;
import io.tapelake.events.FeedException;
import io.tapelake.events.FileFormat;
import io.tapelake.testing.SharedData;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ItchRealFilesTest {
  private static final String AAPL = "aapl-20200130.itch";

  @Test
  void readsAMorningOfOneSymbol() throws IOException {
    Recording day = decode(AAPL);

    assertThat(day.counts("message_type"))
        .isEqualTo("{A=4758, D=4083, E=849, F=2, H=1, L=52, P=240, R=1, U=7, X=6, Y=1}");
    assertThat(day.rows("trading_date", "venue", "symbol", "currency"))
        .containsOnly("2020-01-30 XNAS AAPL USD");
    assertThat(day.counts("flags")).isEqualTo("{-=10000}");
    assertThat(day.rows("sequence")).startsWith("1", "2").endsWith("10000");
    assertThat(day.times("ts_ns"))
        .isSorted()
        .startsWith(Instant.parse("2020-01-30T05:00:00Z").plusNanos(0x0A37D4D0D309L));
    assertThat(day.rows("event_type", "side", "venue_order_id"))
        .filteredOn(row -> row.startsWith("TRADE"))
        .containsOnly("TRADE - -");
  }

  // Only a replace needs an earlier event: the rest carry their own side, price and size.
  @ParameterizedTest
  @CsvSource({"1001, 64, 80", "10000, 142, 215"})
  void eventsAloneRebuildTheKnownBook(int messages, int levels, int orders) throws IOException {
    Map<String, Long> book = new HashMap<>();
    Map<Object, Long> open = new HashMap<>();
    Map<Object, String> levelOfOrder = new HashMap<>();
    for (Map<String, Object> event : decode(AAPL).events.subList(0, messages)) {
      if (!event.containsKey("leaves_quantity")) {
        continue;
      }

      String level =
          event.get("side").toString().charAt(0)
              + ","
              + ((BigDecimal) event.get("price")).setScale(2);
      long quantity = ((BigDecimal) event.get("quantity")).longValueExact();
      Object previous = event.get("previous_venue_order_id");
      if (previous != null) {
        book.merge(levelOfOrder.get(previous), -open.remove(previous), Long::sum);
      }

      book.merge(
          level,
          previous != null || event.get("event_type").equals("ADD") ? quantity : -quantity,
          Long::sum);
      open.put(
          event.get("venue_order_id"),
          ((BigDecimal) event.get("leaves_quantity")).longValueExact());
      levelOfOrder.put(event.get("venue_order_id"), level);
    }

    List<String> known =
        Files.readAllLines(SharedData.file("itch/aapl-20200130.book-after-" + messages + ".csv"));
    assertThat(
            book.entrySet().stream()
                .filter(level -> level.getValue() != 0)
                .map(level -> level.getKey() + "," + level.getValue()))
        .hasSize(levels)
        .containsExactlyInAnyOrderElementsOf(
            known.stream()
                .skip(1)
                .map(row -> row.replaceAll("^([^,]*,[^,]*,[^,]*).*", "$1"))
                .toList());
    assertThat(open.values()).filteredOn(leaves -> leaves > 0).hasSize(orders);
  }

  @Test
  void readsTheStartOfADay() throws IOException {
    Recording day = decode("start-of-day-20191230.itch");

    assertThat(day.counts("message_type")).isEqualTo("{H=3, R=993, S=1, Y=3}");
    assertThat(day.counts("flags")).isEqualTo("{-=1000}");
    assertThat(day.rows("event_type", "status", "symbol"))
        .startsWith("SYSTEM_EVENT START_OF_MESSAGES -", "DIRECTORY - A");
  }

  @Test
  void readsAFileWhoseLengthsAreAllZero() throws IOException {
    Recording day = decode("ex20101224.TEST_ITCH_50.gz");

    assertThat(day.counts("message_type"))
        .isEqualTo("{A=4997, D=1745, E=198, F=3, H=3, P=5000, R=3, S=6, U=12, X=45}");
    assertThat(day.rows("flags"))
        .allMatch(flags -> flags.contains("MISSING_LENGTH"))
        .filteredOn(flags -> flags.contains("UNKNOWN_ORDER"))
        .hasSize(117);
    assertThat(day.counts("trading_date")).isEqualTo("{2010-12-24=12012}");
  }

  @ParameterizedTest
  @ValueSource(strings = {AAPL, "ex20101224.TEST_ITCH_50.gz"})
  void readsOfOneByteGiveTheSameEvents(String name) throws IOException {
    Recording trickled =
        Recording.of(new ItchFile(), Recording.split(read(name), 0, 1), DecodeOptions.of(name));

    assertThat(trickled.everything()).isEqualTo(decode(name).everything());
  }

  @ParameterizedTest
  @ValueSource(strings = {AAPL, "ex20101224.TEST_ITCH_50.gz"})
  void aFileCutAtAnyByteGivesAPrefixOfTheWhole(String name) throws IOException {
    byte[] file = Arrays.copyOf(read(name), 400);
    Recording whole = decode(name);
    for (int cut = 0; cut < file.length; cut++) {
      Recording part =
          Recording.of(new ItchFile(), Arrays.copyOf(file, cut), DecodeOptions.of(name));
      int count = part.events.size();
      long left = cut - whole.sources.get(count).position();
      boolean endMarker = left == 2 && file[cut - 1] == 0;

      assertThat(part.events).isEqualTo(whole.events.subList(0, count));
      assertThat(part.sources.subList(0, count)).isEqualTo(whole.sources.subList(0, count));
      assertThat(whole.sources.get(count + 1).position()).isGreaterThan(cut);
      assertThat(part.unreadable).isEmpty();
      assertThat(part.cutShort).hasSize(left == 0 || endMarker ? 0 : 1);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {AAPL, "ex20101224.TEST_ITCH_50.gz"})
  void damageCostsFewMessagesAndEveryByteIsAccountedFor(String name) throws IOException {
    byte[] file = Arrays.copyOf(read(name), 6000);
    int intact = Recording.of(new ItchFile(), file, DecodeOptions.of(name)).events.size();
    Random random = new Random(1);
    for (int round = 0; round < 300; round++) {
      byte[] damaged = Recording.mutate(file, random);
      Recording day = Recording.of(new ItchFile(), damaged, DecodeOptions.of(name));
      int inEvents =
          day.rows("message_type").stream()
              .mapToInt(type -> 2 + ItchLengths.of(type.charAt(0)))
              .sum();
      int inLetters =
          Stream.concat(day.unreadable.stream(), day.cutShort.stream())
              .mapToInt(letter -> letter.raw().remaining())
              .sum();

      assertThat(damaged.length - inEvents - inLetters).isIn(0, 2);
      assertThat(day.events.size()).isGreaterThan(intact - 20);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "itch/pcap/nasdaq-wire/Multiple.Packets.pcap",
        "fix/pipes.log",
        "itch/aapl-20200130.book-after-1001.csv",
        "itch/ex20101224.TEST_ITCH_50.gz"
      })
  void doesNotClaimOtherFiles(String name) throws IOException {
    assertThat(new ItchFile().recognizes(Files.readAllBytes(SharedData.file(name)))).isFalse();
  }

  @ParameterizedTest
  @CsvSource({
    "pcap/nasdaq-wire/Multiple.Packets.pcap, a pcap capture",
    "ex20101224.TEST_ITCH_50.gz, gzip-compressed"
  })
  void saysWhatItFoundInstead(String name, String found) throws IOException {
    byte[] file = Files.readAllBytes(SharedData.file("itch/" + name));

    assertThatThrownBy(() -> Recording.of(new ItchFile(), file, DecodeOptions.of(name)))
        .isInstanceOf(FeedException.class)
        .hasMessage("it is " + found + ", not an ITCH BinaryFILE");
  }

  private static Recording decode(String name) throws IOException {
    byte[] file = read(name);
    assertThat(
            new ItchFile()
                .recognizes(Arrays.copyOf(file, Math.min(file.length, FileFormat.HEAD_BYTES))))
        .isTrue();
    Recording recording = Recording.of(new ItchFile(), file, DecodeOptions.of(name));
    assertThat(recording.sources).hasSameSizeAs(recording.events);
    return recording;
  }

  private static byte[] read(String name) throws IOException {
    try (InputStream in = Files.newInputStream(SharedData.file("itch/" + name))) {
      return name.endsWith(".gz") ? new GZIPInputStream(in).readAllBytes() : in.readAllBytes();
    }
  }
}
