package io.tapelake.fix;

import static io.tapelake.fix.Wire.message;
import static io.tapelake.fix.Wire.report;
import static io.tapelake.fix.Wire.request;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.events.Column;
import io.tapelake.events.DecodeOptions;
import io.tapelake.events.Event;
import io.tapelake.events.EventValues;
import io.tapelake.events.MessageSink;
import io.tapelake.events.Origin;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OrderIdTest {
  private static final String TUESDAY = "20240305-14:30:00";
  private static final String WEDNESDAY = "20240306-14:30:00";
  private static final String PLACED =
      request("D", Wire.ORDER + "1=ACC|") + report("11=A|37=V|17=N|150=0|39=0|");

  private final Lake lake = new Lake();

  @Test
  void placedOnMondayReplacedOnTuesdayFilledOnWednesday() {
    lake.load(PLACED);
    assertThat(lake.scans).isZero();
    lake.load(
        request("G", TUESDAY, "11=B|41=A|38=200|40=2|44=11|")
            + report("8", TUESDAY, "11=B|41=A|37=W|17=R|150=5|39=0|"));
    lake.load(report("8", WEDNESDAY, "11=B|17=X|150=F|39=2|32=200|31=11|"));
    assertThat(lake.scans).isEqualTo(2);
    assertThat(pattern(lake.column(Column.ORDER_ID))).isEqualTo("aaaaa");
    assertThat(EventValues.of(lake.orders.get(4)))
        .containsEntry("symbol", "IBM")
        .containsEntry("account", "ACC")
        .containsEntry("limit_price", new BigDecimal(11))
        .doesNotContainKey("flags");
  }

  @Test
  void anyIdOfTheChainFindsTheOrderWhileCancelIsPending() {
    lake.load(
        PLACED
            + request("F", "11=B|41=A|")
            + report("11=B|41=A|17=P|150=6|39=6|")
            + report("11=A|17=X|150=F|39=6|32=1|31=1|")
            + report("11=B|17=Y|150=F|39=6|32=1|31=1|")
            + report("37=V|17=C|150=4|39=4|"));
    assertThat(pattern(lake.column(Column.ORDER_ID))).isEqualTo("aaaaaaa");
  }

  @Test
  void sendersVenuesAndDaysThatShareClOrdIdAreApart() {
    String rest = "|52=" + Wire.MONDAY + "|" + Wire.ORDER;
    lake.load(
        PLACED
            + message("35=D|49=OTHER|56=BROKER" + rest)
            + message("35=D|49=FIRM|56=OTHER" + rest));
    lake.load(request("D", TUESDAY, Wire.ORDER) + report("8", TUESDAY, Wire.FILL));
    lake.load(report("8", WEDNESDAY, Wire.ORDER + "37=V|17=N|150=0|39=0|"));
    assertThat(pattern(lake.column(Column.ORDER_ID))).isEqualTo("aabcdde");
  }

  @Test
  void clientsBehindOneSessionMayShareClOrdId() {
    lake.load(
        request("D", "115=ONE|" + Wire.ORDER)
            + request("D", "115=TWO|" + Wire.ORDER)
            + report("128=ONE|11=A|37=V|17=1|150=0|")
            + report("128=TWO|11=A|37=W|17=2|150=0|")
            + request("F", "115=ONE|11=B|41=A|"));
    assertThat(pattern(lake.column(Column.ORDER_ID))).isEqualTo("ababa");
  }

  @Test
  void refusedDuplicateDoesNotStealTheLiveOrder() {
    String later = "20240304-14:31:00";
    lake.load(
        PLACED
            + request("D", later, Wire.ORDER)
            + report("8", later, "11=A|37=NONE|17=J|150=8|39=8|103=6|")
            + report("8", later, "11=A|17=X|150=F|39=1|32=1|31=1|"));
    assertThat(pattern(lake.column(Column.ORDER_ID))).isEqualTo("aabba");
    assertThat(lake.orders.get(2).strings(Column.FLAGS)).contains("REUSED_CLIENT_ORDER_ID");
  }

  @Test
  void standingOrderKeepsItsFillWhenItsClOrdIdIsUsedAgain() {
    lake.load(request("D", Wire.ORDER + "59=1|") + report("11=A|37=V|17=N|150=0|39=0|"));
    lake.load(
        request("D", TUESDAY, Wire.ORDER)
            + report("8", TUESDAY, "11=A|37=W|17=N|150=0|39=0|")
            + report("8", TUESDAY, Wire.FILL));
    assertThat(pattern(lake.column(Column.ORDER_ID))).isEqualTo("aabba");
  }

  @Test
  void requestsAndReportsInTwoFilesAgreeInEitherOrder() {
    String requests = request("D", Wire.ORDER) + request("G", "11=B|41=A|55=IBM|54=1|");
    String reports = report(Wire.ORDER + "37=V|17=N|150=0|") + report("11=B|41=A|17=R|150=5|");
    for (List<String> files :
        List.of(
            List.of(requests, reports), List.of(reports, requests), List.of(reports + requests))) {
      Lake each = new Lake();
      files.forEach(each::load);
      assertThat(pattern(each.column(Column.ORDER_ID))).isEqualTo("aaaa");
    }
  }

  @Test
  void bustFindsOrderThatFinishedDaysAgoButNotWeeksAgo() {
    lake.load(PLACED + report(Wire.FILL.replace("39=1", "39=2")));
    String bust = "11=A|37=V|17=B|19=X|150=H|";
    assertThat(lake.decode(report("8", "20240315-10:00:00", bust)).column(Column.ORDER_ID))
        .containsExactly(lake.column(Column.ORDER_ID).get(0));
    assertThat(lake.decode(report("8", "20240415-10:00:00", bust)).flags())
        .contains("UNKNOWN_ORDER");
  }

  @Test
  void openOrderIsFoundMonthsLater() {
    lake.load(PLACED);
    lake.load(report("8", "20240915-10:00:00", Wire.FILL));
    assertThat(pattern(lake.column(Column.ORDER_ID))).isEqualTo("aaa");
  }

  @Test
  void finishedOrdersAreForgottenAndLiveOnesAreNot() throws IOException {
    StringBuilder log = new StringBuilder(PLACED + report("11=OLD|17=1|150=8|39=8|"));
    for (int order = 0; order < Chains.REMEMBERED_FINISHED; order++) {
      log.append(report("11=R" + order + "|150=8|39=8|"));
    }

    log.append(request("F", "11=C1|41=OLD|")).append(request("F", "11=C2|41=A|"));
    List<String> unknown = new ArrayList<>();
    MessageSink sink =
        new Recording() {
          @Override
          public void events(Origin origin, List<Event> given) {
            if (given.get(0).strings(Column.FLAGS).contains("UNKNOWN_ORDER")) {
              unknown.add(given.get(0).string(Column.CLIENT_ORDER_ID));
            }
          }
        };
    new FixLog()
        .decode(
            new ByteArrayInputStream(log.toString().getBytes(UTF_8)), DecodeOptions.of("a"), sink);
    assertThat(unknown).containsExactly("C1");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void rotatedGrownAndReloadedLogsGiveEachOrderOneId(boolean withRequests) {
    for (int seed = 0; seed < 40; seed++) {
      Random random = new Random(seed);
      Week week = new Week(random, withRequests);
      List<String> expected = Recording.of(String.join("", week.messages)).column(Column.ORDER_ID);
      assertThat(pattern(expected)).as("seed %d", seed).isEqualTo(pattern(week.orders));

      Lake stored = new Lake();
      List<String> files = new ArrayList<>();
      int from = 0;
      while (from < week.messages.size()) {
        int to = Math.min(week.messages.size(), from + 1 + random.nextInt(60));
        stored.load(String.join("", week.messages.subList(from, from + random.nextInt(to - from))));
        files.add(String.join("", week.messages.subList(from, to)));
        stored.load(files.get(files.size() - 1));
        from = to;
      }

      assertThat(stored.column(Column.ORDER_ID)).as("seed %d", seed).isEqualTo(expected);
      assertThat(
              files.stream().flatMap(file -> stored.decode(file).column(Column.ORDER_ID).stream()))
          .as("seed %d again", seed)
          .isEqualTo(expected);
    }
  }

  /** One letter for each distinct value, in order of appearance. */
  private static String pattern(List<?> ids) {
    List<?> distinct = ids.stream().distinct().toList();
    return ids.stream()
        .map(id -> Character.toString('a' + distinct.indexOf(id)))
        .collect(Collectors.joining());
  }

  /** Five days of one stock, whose ClOrdIDs restart daily while some orders stand overnight. */
  private static final class Week {
    private static final DateTimeFormatter TIME =
        DateTimeFormatter.ofPattern("uuuuMMdd-HH:mm:ss", Locale.ROOT);

    final List<String> messages = new ArrayList<>();
    final List<Integer> orders = new ArrayList<>();

    private final boolean withRequests;
    private LocalDateTime time;

    Week(Random random, boolean withRequests) {
      this.withRequests = withRequests;
      Map<Integer, String> live = new TreeMap<>();
      int placed = 0;
      for (int day = 4; day <= 8; day++) {
        this.time = LocalDateTime.of(2024, 3, day, 14, 0);
        live.keySet().removeIf(order -> order % 2 == 0);
        for (int id = 1; id <= 25; id++) {
          int step = live.isEmpty() ? 0 : random.nextInt(6);
          int order =
              step < 2 ? ++placed : List.copyOf(live.keySet()).get(random.nextInt(live.size()));
          String change = "11=" + id + "|41=" + live.get(order) + "|37=V" + order + "|";
          switch (step) {
            case 0, 1 -> {
              send(order, "D", "11=" + id + "|");
              send(order, "8", "11=" + id + "|37=V" + order + "|150=0|39=0|");
              live.put(order, Integer.toString(id));
            }
            case 2 -> {
              send(order, "G", change);
              send(order, "8", change + "150=5|39=0|");
              live.put(order, Integer.toString(id));
            }
            case 3 -> {
              send(order, "F", change);
              send(order, "8", change + "150=4|39=4|");
              live.remove(order);
            }
            default -> send(order, "8", "11=" + live.get(order) + "|37=V" + order + "|150=F|39=1|");
          }
        }
      }
    }

    private void send(int order, String type, String ids) {
      this.time = time.plusSeconds(20);
      String fields = ids + "55=IBM|54=1|59=" + order % 2 + "|";
      if (type.equals("8")) {
        messages.add(report(type, TIME.format(time), fields + "17=E" + messages.size() + "|"));
        orders.add(order);
      } else if (withRequests) {
        messages.add(request(type, TIME.format(time), fields));
        orders.add(order);
      }
    }
  }
}
