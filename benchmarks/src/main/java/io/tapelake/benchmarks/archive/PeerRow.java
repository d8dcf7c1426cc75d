package io.tapelake.benchmarks.archive;

import com.google.protobuf.ByteString;
import io.tapelake.benchmarks.proto.MarketEvent;
import io.tapelake.events.Decimals;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** The event that {@link JunctureRows} is filling, in one reused builder. */
final class PeerRow {
  private static final ByteString VENUE = ByteString.copyFromUtf8("XNAS");
  private static final ByteString CHANNEL = ByteString.copyFromUtf8("XNAS.itch");
  private static final ByteString USD = ByteString.copyFromUtf8("USD");

  private final MarketEvent.Builder builder = MarketEvent.newBuilder();
  private final Map<String, ByteString> texts = new HashMap<>();
  private final Map<Long, ByteString> symbols = new HashMap<>();
  private final Consumer<MarketEvent> out;
  private final int epochDay;
  private final long midnightNs;
  private long sequence;

  PeerRow(LocalDate day, Consumer<MarketEvent> out) {
    this.out = out;
    this.epochDay = (int) day.toEpochDay();
    this.midnightNs =
        day.atStartOfDay(ZoneId.of("America/New_York")).toEpochSecond() * 1_000_000_000L;
  }

  static long price(long tenThousandths) {
    return tenThousandths * (Decimals.ONE / 10_000);
  }

  static long quantity(long shares) {
    return shares * Decimals.ONE;
  }

  MarketEvent.Builder begin(
      String messageType, String eventType, int locate, int tracking, int high, long low) {
    return builder
        .clear()
        .setTsNs(midnightNs + ((long) high << 32 | low))
        .setTradingDate(epochDay)
        .setVenue(VENUE)
        .setCurrency(USD)
        .setChannel(CHANNEL)
        .setSequence(++sequence)
        .setMessageType(text(messageType))
        .setEventType(text(eventType))
        .setStockLocate(locate)
        .setTrackingNumber(tracking);
  }

  ByteString text(String text) {
    return texts.computeIfAbsent(text, ByteString::copyFromUtf8);
  }

  /** The text of up to eight bytes, as Juncture gives them. */
  ByteString word(long bytes) {
    return symbols.computeIfAbsent(
        bytes,
        unused ->
            ByteString.copyFromUtf8(
                new String(ByteBuffer.allocate(8).putLong(bytes).array(), StandardCharsets.US_ASCII)
                    .trim()));
  }

  void send(ByteString symbol) {
    builder.setSymbol(symbol).setSourceSymbol(symbol);
    send();
  }

  void send() {
    out.accept(builder.build());
  }
}
