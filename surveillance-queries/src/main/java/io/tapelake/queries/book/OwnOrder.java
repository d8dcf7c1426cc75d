package io.tapelake.queries.book;

import org.jspecify.annotations.Nullable;

/** What {@code orders} knows of one of the firm's orders in a book. */
public record OwnOrder(
    @Nullable String orderId,
    @Nullable String account,
    @Nullable String trader,
    @Nullable String desk) {}
