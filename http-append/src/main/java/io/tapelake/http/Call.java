package io.tapelake.http;

/** What a request that has passed the door asks of its channel. */
sealed interface Call {
  ChannelName channel();

  /** Asks for the position. */
  record Ask(ChannelName channel) implements Call {}

  /** Adds events. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Append(ChannelName channel, Format format, byte[] body, boolean acceptsGap, long ingressNs)
      implements Call {}
}
