package io.tapelake.events;

import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/**
 * What the user says about a file. Each value that is given overrides what a decoder would detect.
 *
 * @param fileName the name without its folder, which may hint at a date and a venue
 * @param date the trading date
 * @param venue a MIC
 * @param protocol one of a format's {@link FileFormat#protocols()}
 * @param channel the channel's name
 */
public record DecodeOptions(
    String fileName,
    @Nullable LocalDate date,
    @Nullable String venue,
    @Nullable String protocol,
    @Nullable String channel) {

  /** No overrides. */
  public static DecodeOptions of(String fileName) {
    return new DecodeOptions(fileName, null, null, null, null);
  }

  public DecodeOptions withDate(@Nullable LocalDate date) {
    return new DecodeOptions(fileName, date, venue, protocol, channel);
  }

  public DecodeOptions withVenue(@Nullable String venue) {
    return new DecodeOptions(fileName, date, venue, protocol, channel);
  }

  public DecodeOptions withProtocol(@Nullable String protocol) {
    return new DecodeOptions(fileName, date, venue, protocol, channel);
  }

  public DecodeOptions withChannel(@Nullable String channel) {
    return new DecodeOptions(fileName, date, venue, protocol, channel);
  }
}
