package io.tapelake.cli;

import io.tapelake.events.DecodeOptions;
import io.tapelake.events.FeedException;
import io.tapelake.events.TapelakeException;
import io.tapelake.ingest.FeedFile;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** What the user can say about feed files, in {@code ingest} and {@code decode}. */
final class FileOptions {
  @Option(
      names = "--date",
      paramLabel = "YYYY-MM-DD",
      description = "The trading date. An ITCH file needs one, here or in its name.")
  private @Nullable LocalDate date;

  @Option(
      names = "--venue",
      paramLabel = "MIC",
      converter = Venue.class,
      description = "The venue, such as XNAS.")
  private @Nullable String venue;

  @Option(
      names = "--protocol",
      paramLabel = "NAME",
      converter = Protocol.class,
      description =
          "fix, itch, ouch, ouch-4.2 or ouch-5.0. Default: what the file's content shows.")
  private @Nullable String protocol;

  @Option(
      names = "--channel",
      paramLabel = "NAME",
      converter = ChannelName.class,
      description = "The channel's name. Messages count as already loaded only within a channel.")
  private @Nullable String channel;

  /** Checks that the file can be read, and asks a person for a date that it lacks. */
  FeedFile open(Path path, Terminal terminal) throws IOException {
    DecodeOptions options =
        new DecodeOptions(String.valueOf(path.getFileName()), date, venue, protocol, channel);
    try {
      return checked(path, options);
    } catch (TapelakeException e) {
      if (!terminal.interactive() || !(e.getCause() instanceof FeedException.MissingDate)) {
        throw e;
      }

      LocalDate answer = askDate(path, terminal);
      if (answer == null) {
        throw e;
      }

      return checked(path, options.withDate(answer));
    }
  }

  private static FeedFile checked(Path path, DecodeOptions options) {
    FeedFile file = new FeedFile(path, options);
    file.check();
    return file;
  }

  private static @Nullable LocalDate askDate(Path path, Terminal terminal) throws IOException {
    while (true) {
      terminal.err().append(Texts.visible("Trading date of " + path + " (YYYY-MM-DD): ")).flush();
      String answer = terminal.in().readLine();
      if (answer == null || answer.isBlank()) {
        return null;
      }

      try {
        return Main.date(answer.strip());
      } catch (TypeConversionException e) {
        terminal.say(e.getMessage() + ".");
      }
    }
  }

  static final class Venue implements ITypeConverter<String> {
    @Override
    public String convert(String text) {
      if (!text.matches("[A-Za-z0-9]{4}")) {
        throw new TypeConversionException("'" + text + "' is not a MIC, which is like XNAS");
      }

      return text.toUpperCase(Locale.ROOT);
    }
  }

  static final class Protocol implements ITypeConverter<String> {
    @Override
    public String convert(String text) {
      String name = text.toLowerCase(Locale.ROOT);
      if (!FeedFile.protocols().contains(name)) {
        throw new TypeConversionException("'" + text + "' is not one of " + FeedFile.protocols());
      }

      return name;
    }
  }

  static final class ChannelName implements ITypeConverter<String> {
    // '#' marks the branches that Tapelake names itself.
    @Override
    public String convert(String text) {
      if (text.isBlank() || !text.matches("[^#\\p{Cc}]{1,200}")) {
        throw new TypeConversionException(
            "a channel's name has 1 to 200 characters, without '#' or control characters");
      }

      return text;
    }
  }
}
