package io.tapelake.queries.book;

import io.tapelake.detection.Side;

/**
 * A displayed order. Its price and quantity count hundred-millionths.
 *
 * @param reference its {@code venue_order_id} in {@code market_data}
 * @param sinceNs when it took its place in the queue
 */
public record RestingOrder(long reference, Side side, long price, long quantity, long sinceNs) {}
