package io.tapelake.withdrawal;

import io.tapelake.events.Channel;
import io.tapelake.events.v1.ChannelMarks;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** All that one input has added to one channel's memory: the least that can be withdrawn. */
final class Contribution {
  private static final Pattern BRANCH = Pattern.compile("(.*)#([0-9]{1,9})", Pattern.DOTALL);

  final Channel channel;
  final String input;

  /** The channel that this one has branched off, or else itself. */
  final Channel trunk;

  final Set<Long> loads = new HashSet<>();

  private final int branch;
  private final long firstPublishNs;
  private final Set<Long> reliesOn = new HashSet<>();
  private long lastPublishNs;
  private boolean hasMessages;

  Contribution(Channel channel, ChannelMarks first) {
    this.channel = channel;
    this.input = first.getInput();
    this.firstPublishNs = first.getPublishNs();
    Matcher name = BRANCH.matcher(channel.name());
    if (name.matches()) {
      this.trunk = new Channel(channel.source(), name.group(1), channel.day(), channel.identity());
      this.branch = Integer.parseInt(name.group(2));
    } else {
      this.trunk = channel;
      this.branch = 1;
    }
  }

  void add(ChannelMarks marks) {
    loads.add(marks.getLoadNs());
    reliesOn.addAll(marks.getReliesOnList());
    this.lastPublishNs = marks.getPublishNs();
    this.hasMessages |=
        marks.getKeysCount() + marks.getSampleNumbersCount() + marks.getRangesCount() > 0;
  }

  /** False for an input that only repeated what the channel had. */
  boolean hasMessages() {
    return hasMessages;
  }

  boolean hasSkippedFor(Contribution other) {
    return channel.equals(other.channel) && reliesOn.contains(other.firstPublishNs);
  }

  /**
   * Whether this cannot stay without the other. A branch is found by differing from those before
   * it, so without them its file would be stored a second time.
   */
  boolean dependsOn(Contribution other) {
    return hasSkippedFor(other)
        || (trunk.equals(other.trunk) && branch > other.branch && other.hasMessages);
  }

  boolean follows(Contribution other) {
    return channel.equals(other.channel) && lastPublishNs > other.firstPublishNs;
  }

  /** Such as {@code channel XNAS.itch of 2020-01-30}. */
  static String place(Channel channel) {
    return "channel " + channel.name() + (channel.day() == null ? "" : " of " + channel.day());
  }

  @Override
  public String toString() {
    return input + " in " + place(channel);
  }
}
