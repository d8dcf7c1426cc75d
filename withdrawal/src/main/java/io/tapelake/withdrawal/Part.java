package io.tapelake.withdrawal;

import io.tapelake.events.Channel;
import io.tapelake.events.EventTable;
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

  static Part uncounted(Channel channel, @Nullable String input, List<Long> publishNs) {
    return new Part(channel.name(), channel.day(), input, publishNs, 0, 0, 0, List.of());
  }

  long rows(EventTable table) {
    return switch (table) {
      case ORDERS -> orders;
      case MARKET_DATA -> marketData;
      case DEAD_LETTERS -> deadLetters;
      case RECEIPTS, ALERTS -> 0;
    };
  }
}
