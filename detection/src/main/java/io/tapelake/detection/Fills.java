package io.tapelake.detection;

import io.tapelake.events.Column;
import io.tapelake.events.Copies;
import io.tapelake.events.Event;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A day's fills in one symbol. They are kept all day, since a drop copy may lag by any time and a
 * bust may come hours after its trade.
 */
final class Fills implements Stored {
  private final List<Fill> fills = new ArrayList<>();

  // Places in the list, by the hash of a key. Whoever finds a fill here checks it.
  private final Int2ObjectOpenHashMap<IntArrayList> byKey = new Int2ObjectOpenHashMap<>();

  int size() {
    return fills.size();
  }

  /**
   * Files a report of a trade under the fill that it repeats.
   *
   * @return that fill, or null if the report is news
   */
  @Nullable Fill fileCopy(Event event, List<String> keys) {
    // Keys come strongest first.
    for (String key : keys) {
      IntArrayList places = byKey.get(key.hashCode());
      for (int i = 0; places != null && i < places.size(); i++) {
        int place = places.getInt(i);
        if (repeats(fills.get(place), event)) {
          file(place, event, keys);
          return fills.get(place);
        }
      }
    }

    return null;
  }

  void add(Fill fill, Event event, List<String> keys) {
    fills.add(fill);
    file(fills.size() - 1, event, keys);
  }

  /**
   * Files a bust or a correction under the fill that it refers to.
   *
   * @return that fill, or null if it is not one of this day's
   */
  @Nullable Fill fileAmendment(Event event, List<String> keys) {
    int found = -1;
    for (int place = fills.size() - 1; place >= 0; place--) {
      for (Report report : fills.get(place).reports) {
        if (refersTo(event, report) && (found < 0 || report.shares(event, Column.ORDER_ID))) {
          found = place;
        }
      }
    }

    if (found < 0) {
      return null;
    }

    file(found, event, keys);
    return fills.get(found);
  }

  /** Only the fills that alerts rest on. */
  static Fills behind(Episodes episodes) {
    Fills kept = new Fills();
    kept.fills.addAll(episodes.fills());
    kept.index();
    return kept;
  }

  @Override
  public void transfer(Archive archive) {
    archive.all(fills, Fill::new);
    if (archive.isReading()) {
      index();
    }
  }

  private void index() {
    for (int place = 0; place < fills.size(); place++) {
      for (Report report : fills.get(place).reports) {
        index(place, Copies.keys(report.toEvent()));
      }
    }
  }

  private void file(int place, Event event, List<String> keys) {
    fills.get(place).reports.add(Report.of(event));
    index(place, keys);
  }

  // Sorted, so that the order of candidates is the same after a restore.
  private void index(int place, List<String> keys) {
    for (String key : keys) {
      IntArrayList places = byKey.computeIfAbsent(key.hashCode(), hash -> new IntArrayList(1));
      int at = places.size();
      while (at > 0 && places.getInt(at - 1) > place) {
        at--;
      }

      places.add(at, place);
    }
  }

  private static boolean repeats(Fill fill, Event event) {
    if (fill.side() != Side.of(event.string(Column.SIDE))) {
      return false;
    }

    boolean repeats = false;
    for (Report report : fill.reports) {
      if (!report.shares(event, Column.EVENT_TYPE)) {
        continue;
      }

      // Two reports of one session with other ids are two events, however alike.
      if (report.isFromSessionOf(event) && !report.shares(event, Column.EXEC_ID)) {
        return false;
      }

      repeats = repeats || Copies.areCopies(report.toEvent(), event);
    }

    return repeats;
  }

  private static boolean refersTo(Event event, Report report) {
    String reference = event.string(Column.REF_EXEC_ID);
    boolean named =
        reference == null
            ? report.shares(event, Column.MATCH_ID) || report.shares(event, Column.EXEC_ID)
            : reference.equals(report.text(Column.EXEC_ID));
    return named
        && Side.of(report.text(Column.SIDE)) == Side.of(event.string(Column.SIDE))
        && !Rows.differ(report.text(Column.VENUE), event.string(Column.VENUE))
        && !Rows.differ(report.text(Column.ACCOUNT), event.string(Column.ACCOUNT));
  }
}
