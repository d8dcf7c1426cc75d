package io.tapelake.queries.book;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A page of a replay: the best levels at some position, and what each later event did to them. Its
 * reader needs no rules of a book, and so cannot get them wrong.
 *
 * @param orders those that rest at the start at any price that the page shows, in priority order
 * @param hasEarlier whether the window may have events before the start
 * @param hasLater whether it has any after the last frame
 * @param completeness as of the page's end
 */
public record Reel(
    Position start,
    List<Level> levels,
    List<RestingOrder> orders,
    List<String> remarks,
    List<Frame> frames,
    boolean hasEarlier,
    boolean hasLater,
    Completeness completeness) {

  /**
   * One event and its effect.
   *
   * @param position that just after it
   * @param changes the levels that differ. One that is gone, or out of view, has no orders
   * @param resting the event's order as it left it, or null if that is not in the book
   * @param remarks the book's, or null if they are as before
   */
  public record Frame(
      Position position,
      BookEvent event,
      List<Level> changes,
      @Nullable RestingOrder resting,
      @Nullable List<String> remarks) {}

  /**
   * Which page to cut from the window of {@code fromNs} through {@code throughNs}.
   *
   * @param before how many of the events up to the position to take, at most
   * @param after how many later ones
   * @param depth the levels of each side
   */
  public record Request(
      Instrument instrument,
      long fromNs,
      long throughNs,
      Position at,
      int before,
      int after,
      int depth) {}

  /** Reads from the checkpoint before the page to a little past its end, whatever the window. */
  public static Reel cut(MarketView view, Request request) {
    return new ReelCutter(view, request).cut();
  }
}
