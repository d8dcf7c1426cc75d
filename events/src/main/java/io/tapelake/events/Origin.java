package io.tapelake.events;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;

/**
 * Where a message came from and what identifies it. Decoders refill one instance for every message.
 *
 * <p>Fingerprints and content keys are stored with a channel's position, so the way in which a
 * decoder computes them is a stored format: changing it would load old files a second time.
 */
public final class Origin {
  /** The sequence of a message that has none, and the position of one that is in no file. */
  public static final long UNKNOWN = -1;

  /** XXH3 with 64 bits and no seed, the hash of every fingerprint. */
  public static final Hasher64 HASH = Hashing.xxh3_64();

  private Channel channel;
  private long sequence = UNKNOWN;
  private long position = UNKNOWN;
  private long fingerprint;
  private long contentKey;
  private boolean hasContentKey;
  private boolean resent;

  public Origin(Channel channel) {
    this.channel = channel;
  }

  /** Describes the next message, which has no content key until {@link #content} gives one. */
  public Origin next(Channel channel, long sequence, long position, long fingerprint) {
    this.channel = channel;
    this.sequence = sequence;
    this.position = position;
    this.fingerprint = fingerprint;
    this.hasContentKey = false;
    this.resent = false;
    return this;
  }

  /**
   * For {@link Channel.Identity#CONTENT} channels: a hash of what the message says, which a resend
   * shares with its original. Of two messages with one key, the later is a duplicate if either of
   * them says that it may be a resend.
   */
  public Origin content(long contentKey, boolean resent) {
    this.contentKey = contentKey;
    this.hasContentKey = true;
    this.resent = resent;
    return this;
  }

  public Channel channel() {
    return channel;
  }

  public long sequence() {
    return sequence;
  }

  /** The message's byte offset in its input. */
  public long position() {
    return position;
  }

  /** A hash of the whole message, the same however a log or a transport wrapped it. */
  public long fingerprint() {
    return fingerprint;
  }

  public boolean hasContentKey() {
    return hasContentKey;
  }

  public long contentKey() {
    return contentKey;
  }

  public boolean isResent() {
    return resent;
  }
}
