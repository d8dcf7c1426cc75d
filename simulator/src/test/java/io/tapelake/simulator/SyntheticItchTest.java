package io.tapelake.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.tapelake.events.Column;
import io.tapelake.events.Decimals;
import io.tapelake.events.DecodeOptions;
import io.tapelake.events.Event;
import io.tapelake.nasdaq.ItchFile;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SyntheticItchTest {
  @ParameterizedTest
  @CsvSource({"1, 9", "1, 10", "1, 50000", "7, 1234", "8000, 24006", "8000, 60001"})
  void writesExactlySoManyCleanMessagesInTimeOrder(int symbols, int messages) throws IOException {
    List<Long> times = new ArrayList<>();
    Set<String> listed = new HashSet<>();
    List<String> system = new ArrayList<>();
    decode(
        new SyntheticDay(3, symbols, messages),
        event -> {
          times.add(event.number(Column.TS_NS));
          if (event.has(Column.SYMBOL)) {
            listed.add(event.string(Column.SYMBOL));
          } else {
            system.add(event.string(Column.STATUS));
          }
        });

    assertThat(times).hasSize(messages).isSorted();
    assertThat(listed).hasSize(symbols).allMatch(symbol -> symbol.matches("[A-Z]{2,3}\\d"));
    assertThat(system)
        .containsExactly(
            "START_OF_MESSAGES",
            "START_OF_SYSTEM_HOURS",
            "START_OF_MARKET_HOURS",
            "END_OF_MARKET_HOURS",
            "END_OF_SYSTEM_HOURS",
            "END_OF_MESSAGES");
  }

  @Test
  void oneSymbolCanBeGivenHalfTheFlow() throws IOException {
    Map<String, Integer> activity = new HashMap<>();

    decode(
        new SyntheticDay(1, 200, 40_000).withBusiestShare(0.5),
        event -> activity.merge(event.string(Column.SYMBOL), 1, Integer::sum));

    assertThat(activity.values().stream().max(Integer::compare).orElseThrow())
        .isBetween(19_000, 21_000);
  }

  @Test
  void theMixIsThatOfARealDayAndActivityIsSkewed() throws IOException {
    Map<String, Double> percents = new HashMap<>();
    Map<String, Integer> activity = new HashMap<>();
    decode(
        new SyntheticDay(1, 200, 400_000),
        event -> {
          percents.merge(event.string(Column.MESSAGE_TYPE), 100.0 / 400_000, Double::sum);
          activity.merge(event.string(Column.SYMBOL), 1, Integer::sum);
        });
    List<Integer> counts = activity.values().stream().sorted().toList();

    Map.of("A", 43.6, "D", 42.6, "U", 8.1, "E", 2.1, "I", 1.5, "X", 1.0, "F", 0.6, "P", 0.5)
        .forEach(
            (type, real) ->
                assertThat(percents.get(type)).as(type).isCloseTo(real, within(0.1 + real * 0.04)));
    assertThat(percents).containsKeys("C", "Q", "R", "H", "Y");
    assertThat(counts.get(counts.size() - 1)).isGreaterThan(8 * counts.get(counts.size() / 2));
  }

  @Test
  void noBookIsEverLockedOrCrossed() throws IOException {
    Map<String, TreeMap<Long, Integer>> sides = new HashMap<>();
    Function<String, TreeMap<Long, Integer>> levels =
        key -> sides.computeIfAbsent(key, unused -> new TreeMap<>());
    List<Long> spreads = new ArrayList<>();
    decode(
        new SyntheticDay(2, 20, 200_000),
        event -> {
          if (!event.has(Column.LEAVES_QUANTITY)) {
            return;
          }

          String symbol = event.string(Column.SYMBOL);
          TreeMap<Long, Integer> side = levels.apply(symbol + event.string(Column.SIDE));
          boolean replaces = event.has(Column.PREVIOUS_ORDER_REFERENCE);
          if (replaces || event.number(Column.LEAVES_QUANTITY) == 0) {
            side.compute(
                event.number(event.has(Column.RESTING_PRICE) ? Column.RESTING_PRICE : Column.PRICE),
                (price, orders) -> orders == 1 ? null : orders - 1);
          }

          if (replaces || "ADD".equals(event.string(Column.EVENT_TYPE))) {
            side.merge(event.number(Column.PRICE), 1, Integer::sum);
          }

          if (!levels.apply(symbol + "BUY").isEmpty() && !levels.apply(symbol + "SELL").isEmpty()) {
            spreads.add(
                levels.apply(symbol + "SELL").firstKey() - levels.apply(symbol + "BUY").lastKey());
          }
        });

    assertThat(spreads).hasSizeGreaterThan(180_000);
    assertThat(Collections.min(spreads)).isEqualTo(Decimals.ONE / 100);
  }

  @Test
  void theSeedAloneDecidesTheBytes() throws IOException {
    SyntheticDay day = new SyntheticDay(5, 10, 2000);

    assertThat(bytes(day))
        .isEqualTo(bytes(day))
        .isEqualTo(bytes(new SyntheticDay(5, 10, 2000)))
        .isNotEqualTo(bytes(new SyntheticDay(6, 10, 2000)));
  }

  @Test
  void refusesWhatCannotBeADay() {
    assertThatThrownBy(() -> new SyntheticDay(1, 65_536, 1_000_000))
        .hasMessage("Cannot simulate 65536 symbols: give 1 to 65535");
    assertThatThrownBy(() -> new SyntheticDay(1, 10, 35))
        .hasMessageEndingWith("opening and closing the day takes 36");
  }

  private static void decode(SyntheticDay day, Consumer<Event> consumer) throws IOException {
    new ItchFile()
        .decode(
            new ByteArrayInputStream(bytes(day)),
            DecodeOptions.of("2024-03-15.itch"),
            new CleanSink(consumer));
  }

  private static byte[] bytes(SyntheticDay day) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    day.writeItch(out);
    return out.toByteArray();
  }
}
