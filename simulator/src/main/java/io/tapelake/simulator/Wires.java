package io.tapelake.simulator;

import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.List;

/** Where a day's messages go: to files or to sockets. Failures are unchecked. */
interface Wires {
  char SOH = 1;

  /** One stream for each venue, which is given whole messages in BinaryFILE framing. */
  List<OutputStream> itch();

  /** An execution report's fields after the header, each ending with a vertical bar. */
  void fix(long epochNanos, CharSequence fields);

  void ouchRequest(long epochNanos, ByteBuffer message);

  void ouchReply(long epochNanos, ByteBuffer message);

  /** Whether ITCH must be handed over as it happens, and not in large blocks. */
  boolean isLive();
}
