package io.tapelake.http;

import io.tapelake.events.Channel;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The {@code {name}} of a path: {@code SENDER} or {@code SENDER:RUN}. Each name has its own
 * sequence numbers, and the names of one sender share their orders.
 */
record ChannelName(String name, String sender) {
  private static final Pattern NAME =
      Pattern.compile("([A-Za-z0-9][A-Za-z0-9._-]{0,63})(?::[A-Za-z0-9._-]{1,64})?");
  private static final String PREFIX = "http/";

  static ChannelName parse(String name) throws Refusal {
    Matcher parts = NAME.matcher(name);
    if (!parts.matches()) {
      throw new Refusal(
          400,
          "bad_channel",
          "Cannot use this channel name: it must be like oms or oms:2026-03-02, where each part has"
              + " up to 64 letters, digits, '.', '_' and '-'.");
    }

    return new ChannelName(name, parts.group(1));
  }

  // The source has no slash, which those of other feeds all have.
  Channel channel() {
    return new Channel("http:" + sender, PREFIX + name, null, Channel.Identity.NUMBERED);
  }

  String senderColumn() {
    return PREFIX + sender;
  }
}
