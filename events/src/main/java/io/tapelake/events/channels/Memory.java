package io.tapelake.events.channels;

import io.tapelake.events.Channel;
import io.tapelake.events.Origin;
import io.tapelake.events.v1.ChannelMarks;
import java.util.List;

/** What one channel has delivered. Each kind of {@link Channel.Identity} has a subclass. */
abstract class Memory {
  /** What a message is to the channel. */
  enum Verdict {
    NEW,
    /** This very message was delivered before. */
    KNOWN,
    /** A new message that says what an earlier one said. */
    DUPLICATE,
    /** The channel has another message in this one's place. */
    FOREIGN
  }

  final Lenders lenders = new Lenders();

  private final KeySet keys = new KeySet();
  private ChannelMarks.Builder added = ChannelMarks.newBuilder();

  static Memory of(Channel.Identity identity) {
    return switch (identity) {
      case CONTENT -> new ContentMemory();
      case SEQUENCE -> new SequenceMemory();
      case NUMBERED -> new NumberedMemory();
      case PREFIX -> new PrefixMemory();
    };
  }

  /** Judges a message, and remembers it unless it is foreign. */
  abstract Verdict admit(Origin origin);

  /** How many of the latest messages were taken as known with no hash to compare them with. */
  long unconfirmed() {
    return 0;
  }

  /**
   * Goes on with an input whose next message is foreign to another memory of the same kind. Returns
   * false if this channel cannot be the rest of that input.
   */
  boolean takeOver(Memory previous) {
    return true;
  }

  /** The sequence numbers that have arrived, where those are what is remembered. */
  List<SequenceRange> ranges() {
    return List.of();
  }

  /** Whether the message is known to be in the channel, at whatever place. */
  boolean holdsAnywhere(Origin origin) {
    return false;
  }

  /** Whether {@link #holdsAnywhere} finds every message, and not just a sample. */
  boolean knowsEachMessage() {
    return false;
  }

  void restore(ChannelMarks marks) {
    for (int i = 0; i < marks.getKeysCount(); i++) {
      keys.add(marks.getKeys(i));
    }
  }

  /** What was remembered since the last call. */
  ChannelMarks takeMarks() {
    ChannelMarks marks = added.build();
    this.added = ChannelMarks.newBuilder();
    return marks;
  }

  /** Remembers a key, and returns whether it is new. */
  final boolean remember(long key) {
    boolean isNew = keys.add(key);
    if (isNew) {
      added.addKeys(key);
    } else {
      lenders.useKey(key);
    }

    return isNew;
  }

  final boolean remembers(long key) {
    lenders.useKey(key);
    return keys.contains(key);
  }

  final ChannelMarks.Builder added() {
    return added;
  }
}
