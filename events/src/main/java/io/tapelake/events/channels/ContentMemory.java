package io.tapelake.events.channels;

import io.tapelake.events.Origin;

/** Remembers every message's fingerprint, and what it said. */
final class ContentMemory extends Memory {
  @Override
  Verdict admit(Origin origin) {
    if (!remember(origin.fingerprint())) {
      return Verdict.KNOWN;
    }

    if (!origin.hasContentKey()) {
      return Verdict.NEW;
    }

    long original = Origin.HASH.hashLongLongToLong(origin.contentKey(), 0);
    long resend = Origin.HASH.hashLongLongToLong(origin.contentKey(), 1);
    if (origin.isResent()) {
      return remembers(original) || !remember(resend) ? Verdict.DUPLICATE : Verdict.NEW;
    }

    // A resend that came first stands in for one original. Further originals are events of their
    // own.
    return remember(original) && remembers(resend) ? Verdict.DUPLICATE : Verdict.NEW;
  }
}
