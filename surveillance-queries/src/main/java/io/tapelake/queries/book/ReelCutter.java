package io.tapelake.queries.book;

import io.tapelake.detection.Side;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes one {@link Reel}. */
final class ReelCutter implements BookListener {
  private static final long FIRST_REACH_NS = 1_000_000_000;
  private static final int REACH_GROWTH = 32;

  private record Opening(List<Level> levels, List<RestingOrder> orders, List<String> remarks) {}

  private final MarketView view;
  private final Reel.Request request;
  private final Position start;
  private final List<Reel.Frame> frames = new ArrayList<>();

  // The furthest price from the touch that has been in view, times its side's sign.
  private final Map<Side, Long> furthest = new EnumMap<>(Side.class);
  private Position position;
  private @Nullable Opening opening;
  private List<Level> levels = List.of();
  private List<String> remarks = List.of();
  private int taken;
  private boolean hasLater;

  ReelCutter(MarketView view, Reel.Request request) {
    this.view = view;
    this.request = request;
    this.start = findStart(view, request);
    this.position = new Position(start.tsNs(), 0);
  }

  Reel cut() {
    BookAt end = view.sip(request.instrument(), start.tsNs(), request.throughNs(), this);
    Opening first = opening == null ? open(end.book()) : opening;
    return new Reel(
        start,
        first.levels(),
        first.orders().stream().filter(this::wasInView).toList(),
        first.remarks(),
        frames,
        start.compareTo(new Position(request.fromNs(), 0)) > 0,
        hasLater,
        end.completeness());
  }

  @Override
  public boolean wants(BookEvent next, Book before) {
    this.position = position.next(next.tsNs());
    if (opening == null && position.compareTo(start) > 0) {
      this.opening = open(before);
    }

    this.hasLater = position.compareTo(request.at()) > 0 && taken++ == request.after();
    return !hasLater;
  }

  @Override
  public void event(BookEvent event, Book after) {
    if (opening != null) {
      List<Level> earlier = levels;
      List<String> said = remarks;
      look(after);
      frames.add(
          new Reel.Frame(
              position,
              event,
              changes(earlier, levels),
              after.order(event.reference()),
              remarks.equals(said) ? null : remarks));
    }
  }

  /** Events can be read only forwards, so it looks further and further back for enough. */
  private static Position findStart(MarketView view, Reel.Request request) {
    Position at = request.at();
    for (long reach = FIRST_REACH_NS; request.before() > 0; reach *= REACH_GROWTH) {
      long fromNs = Math.max(request.fromNs(), at.tsNs() - reach);
      Deque<Position> last = new ArrayDeque<>(List.of(new Position(fromNs, 0)));
      view.sip(
          request.instrument(),
          fromNs,
          at.tsNs(),
          (event, after) -> {
            Position next = last.getLast().next(event.tsNs());
            if (next.compareTo(at) <= 0) {
              last.add(next);
              if (last.size() > request.before() + 1) {
                last.remove();
              }
            }
          });
      if (last.size() > request.before() || fromNs == request.fromNs()) {
        return last.getFirst();
      }
    }

    return at;
  }

  private Opening open(Book book) {
    look(book);
    return new Opening(levels, book.byArrival(), remarks);
  }

  private void look(Book book) {
    this.levels = Level.best(book, request.depth());
    this.remarks = book.remarks();
    for (Level level : levels) {
      furthest.merge(level.side(), level.side().sign() * level.price(), Math::min);
    }
  }

  private boolean wasInView(RestingOrder order) {
    return order.side().sign() * order.price()
        >= furthest.getOrDefault(order.side(), Long.MAX_VALUE);
  }

  /** Both lists are in the order of {@link Level#best}. */
  private static List<Level> changes(List<Level> earlier, List<Level> later) {
    List<Level> changes = new ArrayList<>();
    for (int i = 0, j = 0; i < earlier.size() || j < later.size(); ) {
      int order = i == earlier.size() ? 1 : -1;
      if (i < earlier.size() && j < later.size()) {
        order = compare(earlier.get(i), later.get(j));
      }

      if (order < 0) {
        Level gone = earlier.get(i++);
        changes.add(new Level(gone.side(), gone.price(), 0, 0));
      } else if (order > 0 || !earlier.get(i++).equals(later.get(j))) {
        changes.add(later.get(j++));
      } else {
        j++;
      }
    }

    return changes;
  }

  private static int compare(Level one, Level other) {
    return one.side() == other.side()
        ? one.side().sign() * Long.compare(other.price(), one.price())
        : one.side().compareTo(other.side());
  }
}
