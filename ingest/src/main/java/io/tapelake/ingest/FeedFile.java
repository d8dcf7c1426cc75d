package io.tapelake.ingest;

import io.tapelake.events.Channel;
import io.tapelake.events.DecodeOptions;
import io.tapelake.events.Event;
import io.tapelake.events.FeedException;
import io.tapelake.events.FileFormat;
import io.tapelake.events.TapelakeException;
import io.tapelake.events.channels.Counts;
import io.tapelake.events.channels.Destination;
import io.tapelake.events.channels.Intake;
import io.tapelake.events.live.Selection;
import io.tapelake.nasdaq.ItchFile;
import io.tapelake.reference.Enricher;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.SequenceInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A file or pipe of feed messages, plain or gzipped, with what the user says about it. */
public final class FeedFile {
  private final Path path;
  private final DecodeOptions options;
  private final long rowsPerSecond;

  public FeedFile(Path path, DecodeOptions options) {
    this(path, options, Throttle.UNLIMITED);
  }

  private FeedFile(Path path, DecodeOptions options, long rowsPerSecond) {
    this.path = path;
    this.options = options;
    this.rowsPerSecond = rowsPerSecond;
  }

  /** The same file, read slowly enough to give no more than so many new rows a second. */
  public FeedFile throttled(long rowsPerSecond) {
    return new FeedFile(path, options, rowsPerSecond);
  }

  /** The values that {@link DecodeOptions#protocol()} can have. */
  public static List<String> protocols() {
    return Formats.all(Formats.NOTHING_STORED).stream()
        .flatMap(format -> format.protocols().stream())
        .distinct()
        .sorted()
        .toList();
  }

  public Path path() {
    return path;
  }

  /**
   * Finds what would stop a load at its start, by decoding the file's first bytes. A pipe can be
   * read only once, so it passes.
   *
   * @throws TapelakeException caused by a {@link FeedException}, if the fault is the file's
   */
  public void check() {
    try {
      requireReadable();
      if (Files.isRegularFile(path)) {
        try (FileBytes bytes = new FileBytes(path, new LoadListener() {})) {
          byte[] head = bytes.readNBytes(FileFormat.HEAD_BYTES);
          if (head.length > 0) {
            Intake nowhere = new Intake(new Passage((channel, event) -> {}), "", warning -> {});
            Formats.choose(head, options.protocol(), Formats.NOTHING_STORED)
                .decode(new ByteArrayInputStream(head), options, nowhere);
          }
        }
      }
    } catch (IOException | FeedException e) {
      throw failure(e);
    }
  }

  /**
   * Gives the events that a load into an empty lake would store. Each is valid only during the
   * call.
   */
  public Outcome decode(BiConsumer<Channel, Event> events, LoadListener listener) {
    return read(
        new Passage(events), () -> {}, Formats.NOTHING_STORED, Enricher.builtIn(), listener);
  }

  /** {@code pause} runs after each commit but the last, and may hold the load up. */
  Outcome read(
      Destination destination,
      Runnable pause,
      BiConsumer<Selection, Consumer<Event>> stored,
      Consumer<Event> enricher,
      LoadListener listener) {
    try {
      requireReadable();
      if (Files.isRegularFile(path)) {
        FileBytes.requireIntact(path);
      }

      try (FileBytes bytes = new FileBytes(path, listener)) {
        byte[] head = bytes.readNBytes(FileFormat.HEAD_BYTES);
        FileFormat format =
            head.length == 0 ? null : Formats.choose(head, options.protocol(), stored);
        Opening opening = new Opening(head, options, destination, listener);
        Remarks remarks =
            new Remarks(
                destination,
                new Throttle(rowsPerSecond),
                pause,
                format instanceof ItchFile ? opening::check : channel -> {});
        Intake intake =
            new Intake(remarks, path.toAbsolutePath().normalize().toString(), listener::warn);
        if (format != null) {
          format.decode(
              new SequenceInputStream(new ByteArrayInputStream(head), bytes),
              options,
              new EnrichingSink(intake, enricher));
        }

        Counts counts = intake.finish();
        if (counts.read() == 0) {
          listener.warn("It holds no messages.");
        }

        return remarks.outcome(counts, shortfall(bytes, counts));
      }
    } catch (IOException | FeedException e) {
      throw failure(e);
    }
  }

  private @Nullable String shortfall(FileBytes bytes, Counts counts) {
    if (bytes.isCutOff()) {
      return "Cannot read all of "
          + path
          + ": its gzip data is cut off after "
          + counts.read()
          + " messages. Loading a whole copy adds only the rest.";
    }

    if (counts.unreadable() > 0 && counts.unreadable() == counts.read()) {
      return "Cannot read " + path + ": none of its messages is readable.";
    }

    return null;
  }

  private void requireReadable() {
    if (!Files.exists(path)) {
      throw new FeedException("there is no such file");
    } else if (Files.isDirectory(path)) {
      throw new FeedException("it is a folder; name the files in it");
    } else if (!Files.isReadable(path)) {
      throw new FeedException("permission is denied");
    }
  }

  private TapelakeException failure(Exception cause) {
    return new TapelakeException("Cannot read " + path + ": " + cause.getMessage() + ".", cause);
  }
}
