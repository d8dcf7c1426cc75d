package io.tapelake.fix;

import io.tapelake.events.DecodeOptions;
import io.tapelake.events.FeedException;
import io.tapelake.events.FileFormat;
import io.tapelake.events.MessageSink;
import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import java.util.Set;

/**
 * A log of FIX 4.0 to 5.0 SP2 messages, of any number of sessions, as rows of {@code orders}. It
 * holds no state between files.
 */
public final class FixLog implements FileFormat {
  private final OrderHistory history;

  /** Reads each file by itself: a chain that began in another file starts afresh. */
  public FixLog() {
    this((firstCompId, secondCompId, sink) -> {});
  }

  public FixLog(OrderHistory history) {
    this.history = Objects.requireNonNull(history, "history");
  }

  @Override
  public String name() {
    return "FIX log";
  }

  @Override
  public Set<String> protocols() {
    return Set.of("fix");
  }

  @Override
  public boolean recognizes(byte[] head) {
    if (Encoding.container(head) != null) {
      return false;
    }

    byte[] text = Encoding.of(head).toBytes(head);
    for (int at = 0; at < text.length; at++) {
      if (Syntax.isStart(text, at, text.length)) {
        return true;
      }
    }

    return false;
  }

  @Override
  public void decode(InputStream in, DecodeOptions options, MessageSink sink) throws IOException {
    LogWindow window = LogWindow.open(in);
    Chains chains = new Chains(history, StoredOrders.Reach.UP_TO_MESSAGE);
    boolean found = new LogReader(window, new MessageDecoder(options, chains, sink)).read();
    if (!found && window.hadText()) {
      throw new FeedException("it holds no FIX message: nothing in it starts with 8=FIX");
    }
  }
}
