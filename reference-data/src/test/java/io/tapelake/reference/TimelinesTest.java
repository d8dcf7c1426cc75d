package io.tapelake.reference;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class TimelinesTest {
  private static final int DAYS = 30;

  @Test
  void eachDayHasTheNewRowElseAnOldOneThatWasNotRestated() {
    Random random = new Random(1);
    for (int round = 0; round < 2000; round++) {
      List<Entry> known = timeline(random, "old");
      List<Entry> loaded = timeline(random, "new");
      List<Entry> after = Timelines.overlay(known, loaded);
      for (int day = 0; day < DAYS; day++) {
        int today = day;
        Entry old = Entry.on(known, day);
        boolean kept = old != null && loaded.stream().noneMatch(e -> e.from() == old.from());
        Entry fresh = Entry.on(loaded, day);
        Entry expected = fresh == null && kept ? old : fresh;
        assertThat(after.stream().filter(e -> e.covers(today)).map(Entry::values))
            .isEqualTo(expected == null ? List.of() : List.of(expected.values()));
      }

      assertThat(Timelines.overlay(after, loaded)).isEqualTo(after);
    }
  }

  private static List<Entry> timeline(Random random, String owner) {
    List<Entry> entries = new ArrayList<>();
    for (int from = random.nextInt(10); from < DAYS; ) {
      int to = from + random.nextInt(10);
      entries.add(new Entry("A", from, to, Map.of(Field.OWNER, owner + from)));
      from = to + 1 + random.nextInt(8);
    }

    return entries;
  }
}
