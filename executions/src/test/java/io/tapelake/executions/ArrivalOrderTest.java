package io.tapelake.executions;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.executions.Rows.Row;
import io.tapelake.tables.Progress;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.data.Record;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tells each fill's story, and compares how it ends with what the table makes of its reports. */
class ArrivalOrderTest {
  private static final List<String> VENUES = List.of("XNAS", "XLON");

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void anyOrderAndAnyCommitsGiveTheSameTable(long seed) {
    Random random = new Random(seed);
    List<Row> rows = new ArrayList<>();
    List<String> expected = new ArrayList<>();
    for (int order = 1; order <= 25; order++) {
      tell(order, random, rows, expected);
    }

    Books atOnce = Books.inMemory();
    atOnce.append(rows);
    Books.catchUp(atOnce.updater(1000));

    Collections.shuffle(rows, random);
    Books books = Books.inMemory();
    Executions updater = books.updater(8 + random.nextInt(20));
    for (int from = 0; from < rows.size(); ) {
      int to = Math.min(rows.size(), from + 1 + random.nextInt(40));
      books.append(rows.subList(from, to));
      if (random.nextBoolean()) {
        updater.update();
      }

      from = to;
    }

    Books.catchUp(updater);
    List<Record> stored = books.rows();
    assertThat(stored)
        .extracting(
            row -> Books.describe(row) + " " + row.getField("account") + row.getField("channels"))
        .containsExactlyInAnyOrderElementsOf(expected);
    assertThat(stored)
        .extracting(row -> row.getField("fill_id"))
        .isEqualTo(atOnce.rows().stream().map(row -> row.getField("fill_id")).toList());

    assertPastCommitsCanBeRebuilt(books, stored);

    // A rebuild works from scratch, and writes nothing where all columns agree.
    if (seed == 1) {
      updater.rebuild(Set.of(Rows.DAY));
      assertThat(books.executions().currentSnapshot().summary())
          .containsEntry("tapelake.rebuild", "start");
    }
  }

  private static void assertPastCommitsCanBeRebuilt(Books books, List<Record> stored) {
    Progress end = Progress.of(books.executions());
    List<Snapshot> snapshots = new ArrayList<>();
    books.executions().snapshots().forEach(snapshots::add);
    int changed = 0;
    for (Snapshot snapshot : List.of(snapshots.get(0), snapshots.get(snapshots.size() / 2))) {
      Progress then = Progress.parse(snapshot.summary().get(Progress.OFFSETS));
      PastFills past = PastFills.between(new OrderFiles(books.orders()), then, end, 30);
      List<Record> rebuilt = new ArrayList<>(past.rows().values());
      for (Record row : stored) {
        long next =
            then.next(
                (String) row.getField("kafka_topic"), (Integer) row.getField("kafka_partition"));
        if ((Long) row.getField("kafka_offset") < next
            && !past.changedIds().contains((String) row.getField("fill_id"))) {
          rebuilt.add(row);
        }
      }

      changed += past.changedIds().size();
      assertThat(rebuilt).containsExactlyInAnyOrderElementsOf(books.rowsAt(snapshot.snapshotId()));
    }

    assertThat(changed).isPositive();
  }

  // ExecIDs are few, so that they recur on other venues, days and orders.
  private static void tell(int order, Random random, List<Row> rows, List<String> expected) {
    List<String> channels =
        List.of(List.of("session"), List.of("drop"), List.of("drop", "session"))
            .get(random.nextInt(3));
    String venue = VENUES.get(random.nextInt(2));
    String symbol = "S" + random.nextInt(2);
    String execId = "E" + random.nextInt(4);
    int day = random.nextInt(2);
    int corrections = random.nextInt(2) * random.nextInt(4);
    boolean busted = random.nextInt(4) == 0;
    String last = execId;
    String terms = "";
    for (int step = 0; step <= corrections + (busted ? 1 : 0); step++) {
      int price = 10 + random.nextInt(3);
      int quantity = 100 * (1 + random.nextInt(2));
      terms = quantity + "@" + price;
      String id = "C" + step;
      String ref = random.nextBoolean() ? last : execId;
      List<String> carriers =
          step > corrections && random.nextBoolean() ? channels.subList(0, 1) : channels;
      for (String channel : carriers) {
        String fields =
            "channel=%s order=%d symbol=%s day=%d second=%d last_price=%d last_quantity=%d %s"
                .formatted(
                    channel,
                    order,
                    symbol,
                    day,
                    order * 10 + step,
                    price,
                    quantity,
                    channel.equals("drop")
                        ? "venue= account=A" + order
                        : "account= venue=" + venue);
        if (step == 0) {
          rows.add(Rows.fill(execId, fields));
        } else {
          rows.add(step > corrections ? Rows.bust(ref, fields) : Rows.correction(id, ref, fields));
        }
      }

      last = step == 0 ? execId : id;
      day = day < 2 && random.nextInt(3) == 0 ? 4 : day;
    }

    if (!busted) {
      String account = channels.contains("drop") ? "A" + order : "null";
      expected.add(execId + " " + terms + " " + account + channels);
    }
  }
}
