package io.tapelake.cli;

import io.tapelake.deploy.QuerySettings;
import io.tapelake.deploy.Settings;
import io.tapelake.events.TapelakeException;
import io.tapelake.queries.asof.AsOf;
import io.tapelake.queries.asof.Times;
import java.time.ZoneId;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code --as-of}, and the reading of a command's other times. A bad one is wrong usage. */
final class AsOfOption {
  @SuppressWarnings("NullAway.Init") // Picocli sets it.
  @Spec(Spec.Target.MIXEE)
  private CommandSpec command;

  @Option(
      names = "--as-of",
      paramLabel = "COMMIT",
      description =
          "What was known then: a commit time, a snapshot id, a tag or pins. Default: now.")
  private @Nullable String text;

  boolean isGiven() {
    return text != null;
  }

  /** What was given, else {@link AsOf#NOW}. */
  AsOf value(Settings settings) {
    String given = text;
    return given == null ? AsOf.NOW : read(command, settings, zone -> AsOf.parse(given, zone));
  }

  /** A time of another option, such as {@code --at}, in nanoseconds since the epoch. */
  long nanos(Settings settings, String time) {
    return read(command, settings, zone -> Times.nanos(time, zone));
  }

  static <T> T read(CommandSpec command, Settings settings, Function<@Nullable ZoneId, T> parser) {
    ZoneId zone = QuerySettings.zone(settings);
    try {
      return parser.apply(zone);
    } catch (TapelakeException e) {
      throw new ParameterException(command.commandLine(), String.valueOf(e.getMessage()), e);
    }
  }
}
