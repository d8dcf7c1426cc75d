package io.tapelake.queries.book;

import java.util.ArrayList;
import java.util.List;

/**
 * A book over a window, thinned for a chart: however many events there are, it has one sample for
 * the start and at most one for each equal slice of the time.
 */
public record Profile(List<Sample> samples, Completeness completeness) {
  /**
   * The book as a slice's last event left it.
   *
   * @param tsNs that event's time
   * @param events how many the slice had
   * @param volume what traded in it, in hundred-millionths
   */
  public record Sample(long tsNs, List<Level> levels, int events, long volume) {}

  public static Profile of(
      MarketView view, Instrument instrument, long fromNs, long throughNs, int slices, int depth) {
    Sampler sampler = new Sampler(fromNs, (throughNs - fromNs) / slices + 1, depth);
    BookAt end = view.sip(instrument, fromNs, throughNs, sampler);
    sampler.sample(end.book());
    return new Profile(sampler.samples, end.completeness());
  }

  private static final class Sampler implements BookListener {
    private final List<Sample> samples = new ArrayList<>();
    private final long fromNs;
    private final long sliceNs;
    private final int depth;
    private int events;
    private long volume;

    Sampler(long fromNs, long sliceNs, int depth) {
      this.fromNs = fromNs;
      this.sliceNs = sliceNs;
      this.depth = depth;
    }

    @Override
    public void start(Book before) {
      samples.add(new Sample(fromNs, Level.best(before, depth), 0, 0));
    }

    @Override
    public boolean wants(BookEvent next, Book before) {
      if (events > 0 && slice(next.tsNs()) != slice(before.lastNs())) {
        sample(before);
      }

      return true;
    }

    @Override
    public void event(BookEvent event, Book after) {
      events++;
      volume += event.printable() && event.quantity() != BookEvent.NONE ? event.quantity() : 0;
    }

    void sample(Book book) {
      if (events > 0) {
        samples.add(new Sample(book.lastNs(), Level.best(book, depth), events, volume));
      }

      this.events = 0;
      this.volume = 0;
    }

    private long slice(long tsNs) {
      return (tsNs - fromNs) / sliceNs;
    }
  }
}
