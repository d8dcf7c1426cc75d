package io.tapelake.withdrawal;

import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one input gave to one channel, and a withdrawal takes back.
 *
 * @param day the channel's day, as {@code receipts.trading_date} has it
 * @param input the file or feed; null for the memory of a file's first bytes, which has no rows
 * @param publishNs those of its Kafka transactions, which its rows and receipts carry
 * @param tradingDates those of its rows of {@code orders}
 */
public record Part(
    String channel,
    @Nullable LocalDate day,
    @Nullable String input,
    List<Long> publishNs,
    long orders,
    long marketData,
    long deadLetters,
    List<LocalDate> tradingDates) {
  public Part {
    publishNs = List.copyOf(publishNs);
    tradingDates = List.copyOf(tradingDates);
  }
}
