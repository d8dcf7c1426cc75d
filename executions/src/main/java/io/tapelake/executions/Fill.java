package io.tapelake.executions;

import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The main columns of a row of {@code executions}.
 *
 * @param channels every channel that the fill was seen on, sorted
 * @param orderIds the {@code order_id} of every copy, sorted
 */
public record Fill(
    String fillId,
    @Nullable String execId,
    @Nullable String orderId,
    @Nullable String venue,
    @Nullable String symbol,
    @Nullable String side,
    @Nullable BigDecimal price,
    @Nullable BigDecimal quantity,
    List<String> channels,
    List<String> orderIds,
    List<String> flags) {}
