package io.tapelake.ingest;

import io.tapelake.events.Event;
import io.tapelake.events.FeedException;
import io.tapelake.events.FileFormat;
import io.tapelake.events.live.Selection;
import io.tapelake.fix.FixLog;
import io.tapelake.fix.OrderHistory;
import io.tapelake.nasdaq.Capture;
import io.tapelake.nasdaq.ItchFile;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The formats that files can have, and the choice among them. */
final class Formats {
  static final BiConsumer<Selection, Consumer<Event>> NOTHING_STORED = (selection, rows) -> {};

  // An archive can hold readable FIX, which would be taken for a log and misread.
  private static final Map<String, String> REFUSED_BY_MAGIC =
      Map.ofEntries(
          Map.entry("504b0304", "a zip archive; unpack it first"),
          Map.entry("28b52ffd", "compressed with zstd; unpack it first"),
          Map.entry("fd377a58", "compressed with xz; unpack it first"),
          Map.entry("425a6839", "compressed with bzip2; unpack it first"),
          Map.entry("1f8b08", "compressed with gzip twice; unpack it first"));
  private static final String TAR_MAGIC = "7573746172";
  private static final int TAR_MAGIC_OFFSET = 257;

  private Formats() {}

  static List<FileFormat> all(BiConsumer<Selection, Consumer<Event>> stored) {
    OrderHistory history =
        (first, second, rows) -> stored.accept(OrderHistory.selection(first, second), rows);
    return List.of(new ItchFile(), new FixLog(history), new Capture(stored));
  }

  /** A protocol that the user names is believed, even if the file's start does not show it. */
  static FileFormat choose(
      byte[] head, @Nullable String protocol, BiConsumer<Selection, Consumer<Event>> stored) {
    refuseContainers(head);
    FileFormat capture = new Capture(stored);

    // A packet can hold readable FIX or ITCH, which another format would take and misread.
    if (capture.recognizes(head)) {
      if (protocol != null && !capture.protocols().contains(protocol)) {
        throw new FeedException("it is a packet capture, from which only ITCH and OUCH are read");
      }

      return capture;
    }

    List<FileFormat> formats = all(stored);
    for (FileFormat format : formats) {
      if (protocol == null ? format.recognizes(head) : format.protocols().contains(protocol)) {
        return format;
      }
    }

    throw new FeedException(
        protocol == null
            ? "it is in none of the known formats ("
                + formats.stream().map(FileFormat::name).collect(Collectors.joining(", "))
                + "); if it is, name the protocol with --protocol"
            : "no decoder reads the protocol " + protocol);
  }

  private static void refuseContainers(byte[] head) {
    String start = HexFormat.of().formatHex(head, 0, Math.min(head.length, 2 * TAR_MAGIC_OFFSET));
    if (start.startsWith(TAR_MAGIC, 2 * TAR_MAGIC_OFFSET)) {
      throw new FeedException("it is a tar archive; unpack it first");
    }

    REFUSED_BY_MAGIC.forEach(
        (magic, kind) -> {
          if (start.startsWith(magic)) {
            throw new FeedException("it is " + kind);
          }
        });
  }
}
