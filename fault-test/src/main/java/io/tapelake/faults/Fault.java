package io.tapelake.faults;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** The kinds of fault. */
enum Fault {
  KILL_DECODER("kill -9 of the decoder"),
  KILL_FLINK("kill -9 of Flink"),
  KILL_BROKER("kill -9 of the broker"),
  KILL_CATALOG("kill -9 of the catalog"),
  LOST_REPLY("commit whose reply is lost"),
  LATE_COMMIT("commit that lands late"),
  FAILING_STORE("failing store"),
  FULL_STORE("full store");

  private static final int MOST_AT_ONCE = 4;

  private final String title;

  Fault(String title) {
    this.title = title;
  }

  /**
   * Deals this many faults into rounds, whose faults overlap. They come from shuffled packs with
   * one of each kind, so the kinds come equally often and no round has one twice.
   */
  static List<List<Fault>> rounds(int count, Random random) {
    List<List<Fault>> rounds = new ArrayList<>();
    for (int left = count; left > 0; left -= values().length) {
      List<Fault> pack = new ArrayList<>(List.of(values()));
      Collections.shuffle(pack, random);
      int end = Math.min(left, pack.size());
      int from = 0;
      while (from < end) {
        int to = Math.min(end, from + 1 + random.nextInt(MOST_AT_ONCE));
        rounds.add(List.copyOf(pack.subList(from, to)));
        from = to;
      }
    }

    return rounds;
  }

  String title() {
    return title;
  }
}
