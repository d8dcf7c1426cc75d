package io.tapelake.cli;

import io.tapelake.events.FeedException;
import io.tapelake.events.TapelakeException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.Objects;
import java.util.TimeZone;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.TypeConversionException;
import picocli.CommandLine.UnmatchedArgumentException;
import software.amazon.awssdk.core.exception.SdkException;

/** Runs a command line, and turns its failures into sentences and exit statuses. */
final class Main {
  private Main() {}

  public static void main(String[] args) {
    // The libraries' chatter would bury the one sentence that the user needs.
    System.getProperties().putIfAbsent("org.slf4j.simpleLogger.defaultLogLevel", "off");
    // JDBC passes timestamps through the default zone, which must have no skipped hours.
    TimeZone.setDefault(TimeZone.getTimeZone(ZoneOffset.UTC));
    System.exit(run(Terminal.ofProcess(), args));
  }

  static int run(Terminal terminal, String... args) {
    PrintWriter help = new PrintWriter(terminal.out());
    Tapelake tapelake = new Tapelake(terminal);
    CommandLine line = new CommandLine(tapelake);
    // A query may start with a comment, which looks like an option.
    Objects.requireNonNull(line.getSubcommands().get("sql"))
        .setUnmatchedOptionsArePositionalParams(true);
    int status =
        line.setExpandAtFiles(false)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .registerConverter(LocalDate.class, Main::date)
            .setOut(help)
            .setErr(terminal.err())
            .setExecutionStrategy(parsed -> new Recording(tapelake, parsed).run())
            .setParameterExceptionHandler((e, unused) -> misuse(terminal, e))
            .setExecutionExceptionHandler((e, command, parsed) -> failure(terminal, e))
            .execute(args);
    help.flush();
    return status;
  }

  static LocalDate date(String text) {
    try {
      LocalDate date = LocalDate.parse(text);
      if (date.getYear() >= 1970 && date.getYear() <= 2261) {
        return date;
      }
    } catch (DateTimeParseException e) {
      // Reported below.
    }

    throw new TypeConversionException(
        "'" + text + "' is not a date from 1970 to 2261, written like 2020-01-30");
  }

  private static int misuse(Terminal terminal, ParameterException e) {
    terminal.say(String.valueOf(e.getMessage()));
    UnmatchedArgumentException.printSuggestions(e, terminal.err());
    terminal.say("See '" + e.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
    return ExitCode.USAGE;
  }

  private static int failure(Terminal terminal, Exception e) {
    if (e instanceof TapelakeException) {
      terminal.say(String.valueOf(e.getMessage()));
      return e.getCause() instanceof FeedException.MissingDate ? ExitCode.USAGE : ExitCode.SOFTWARE;
    }

    if (e instanceof ResultPrinter.OutputException output) {
      // A reader such as head has all that it wanted.
      if (output.isBrokenPipe()) {
        return ExitCode.OK;
      }

      terminal.say("Cannot write the result: " + e.getMessage() + ".");
    } else if (e instanceof SdkException) {
      terminal.say("Cannot use the store: " + e.getMessage());
    } else if (e instanceof IOException || e instanceof UncheckedIOException) {
      terminal.say("Cannot go on: " + e);
    } else {
      terminal.say("Cannot go on, because of a fault in Tapelake:");
      e.printStackTrace(terminal.err());
      terminal.err().flush();
    }

    return ExitCode.SOFTWARE;
  }
}
