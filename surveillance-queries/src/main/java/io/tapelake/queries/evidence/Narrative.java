package io.tapelake.queries.evidence;

import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the firm's orders did in a window, for a page to draw. The console sends it as it is, so its
 * names are part of the API.
 *
 * @param fromNs with {@code toNs}, the window. Every order that was alive in it is there
 * @param focusFromNs with {@code focusToNs}, the part that is worth showing first
 * @param events in order of time, including those orders' events outside the window
 */
public record Narrative(
    long fromNs,
    long toNs,
    long focusFromNs,
    long focusToNs,
    List<Sentence> story,
    List<Event> events,
    List<Span> spans,
    List<String> caveats) {

  /**
   * A run of like events.
   *
   * @param label the same in a few words, for a chart
   * @param event the index of the first
   */
  public record Sentence(long fromNs, long toNs, String text, String label, int event) {}

  /**
   * One thing that happened to an order, however many sessions reported it.
   *
   * @param side {@code BUY} or {@code SELL}, which includes a short sale
   * @param own whether it is the alert's owner's. Without an alert, all are
   * @param involved whether it is part of the episode. Without an alert, all are
   * @param busted whether it is a fill that a later event busts
   * @param messages null for most events of a long list
   */
  public record Event(
      long tsNs,
      String tradingDate,
      String eventType,
      String orderId,
      String party,
      @Nullable String side,
      @Nullable BigDecimal price,
      @Nullable BigDecimal quantity,
      @Nullable String venue,
      @Nullable String venueOrderId,
      @Nullable String matchId,
      @Nullable String account,
      @Nullable String trader,
      @Nullable String text,
      @Nullable Long publishNs,
      boolean own,
      boolean involved,
      boolean cited,
      boolean busted,
      @Nullable List<Message> messages) {}

  /**
   * A time for which an order showed one size at one price.
   *
   * @param event the index of the one that left it so
   * @param toNs null if nothing has ended it
   */
  public record Span(int event, @Nullable Long toNs, BigDecimal price, BigDecimal quantity) {}

  /**
   * A message as it was received.
   *
   * @param text with {@code \xNN} for each byte that is not printable. Null if it is not kept, or
   *     is masked
   */
  public record Message(
      @Nullable Long tsNs,
      String eventType,
      String channel,
      @Nullable Long sequence,
      @Nullable String text) {}
}
