package io.tapelake.cli;

import com.fasterxml.jackson.databind.JsonNode;
import io.tapelake.deploy.Settings;
import io.tapelake.events.TapelakeException;
import io.tapelake.queries.ConsoleClient;
import io.tapelake.queries.Trino;
import io.tapelake.queries.asof.Times;
import io.tapelake.queries.evidence.Check;
import io.tapelake.queries.evidence.Evidence;
import io.tapelake.queries.evidence.PackFile;
import io.tapelake.queries.evidence.PackRequest;
import io.tapelake.reconciliation.Reconciler;
import io.tapelake.tables.Lake;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "evidence",
    description = "Makes archives for a regulator, and checks them against the lake.",
    synopsisSubcommandLabel = "COMMAND")
final class EvidenceCommand extends Subcommand {
  // The archive job may hold a long load's rows back for 30 seconds.
  private static final Duration PATIENCE = Duration.ofSeconds(45);

  @SuppressWarnings("NullAway.Init") // Picocli sets it.
  @Spec
  CommandSpec spec;

  /** How much of the market a pack takes. */
  static final class Window {
    @Option(
        names = "--margin",
        paramLabel = "SECONDS",
        description = "How much to take before and after each episode. Default: 30.")
    long margin = PackRequest.MARGIN.toSeconds();

    @Option(names = "--from", paramLabel = "TIME", description = "No earlier than this.")
    @Nullable String from;

    @Option(names = "--to", paramLabel = "TIME", description = "No later than this.")
    @Nullable String to;
  }

  @Override
  public Integer call() {
    new CommandLine(this).usage(tapelake.terminal().err());
    return ExitCode.USAGE;
  }

  @Command(
      name = "create",
      description = "Makes the pack of an alert or a case, and puts its commits on hold.")
  int create(
      @Parameters(paramLabel = "ID", description = "Of an alert or a case.") String subject,
      @Option(names = "--out", paramLabel = "FILE", description = "A new file. Default: ID.zip.")
          @Nullable Path out,
      @Option(names = "--by", paramLabel = "NAME", description = "Who asks. Default: Trino's user.")
          @Nullable String by,
      @Mixin Window window,
      @Mixin AsOfOption asOf) {
    Settings settings = tapelake.home().settings();
    String actor = Remote.actor(tapelake, by);
    PackRequest request;
    try {
      request =
          new PackRequest(
              subject,
              actor,
              asOf.value(settings),
              Duration.ofSeconds(window.margin),
              window.from == null ? Long.MIN_VALUE : asOf.nanos(settings, window.from),
              window.to == null ? Long.MAX_VALUE : asOf.nanos(settings, window.to));
    } catch (TapelakeException e) {
      throw new ParameterException(
          Objects.requireNonNull(spec.subcommands().get("create")), e.getMessage(), e);
    }

    Path file = out == null ? Path.of(subject.replaceAll("[^\\w-]", "_") + ".zip") : out;
    ConsoleClient console = Remote.console(tapelake);
    if (console != null) {
      ConsoleClient.Call call =
          console
              .call("evidence")
              .with("subject", subject)
              .with("as_of", request.asOf().given())
              .with("margin", window.margin)
              .with("from", window.from == null ? null : Times.instant(request.fromNs()))
              .with("to", window.to == null ? null : Times.instant(request.toNs()));
      print(file, PackFile.save(() -> call.postForBytes(Evidence.MAX_BYTES), file));
      return ExitCode.OK;
    }

    Duration patience = PATIENCE.plus(settings.commitInterval().multipliedBy(2));
    return use(
        evidence -> {
          try (Reconciler reconciler =
              new Reconciler(settings.kafka(), settings.catalog(), patience)) {
            print(
                file, evidence.create(request, scope -> reconciler.check(scope, List.of()), file));
          }

          return ExitCode.OK;
        });
  }

  @Command(
      name = "verify",
      description = "Rebuilds a pack from the lake and compares. Exits with 1 on any difference.")
  int verify(@Parameters(paramLabel = "FILE") Path file) {
    ConsoleClient console = Remote.console(tapelake);
    if (console == null) {
      return use(evidence -> report(file, evidence.verify(file)));
    }

    JsonNode answer =
        console.call("evidence", "verify").upload(PackFile.read(file), "application/zip");
    return report(
        file, answer.required("checks").valueStream().map(EvidenceCommand::check).toList());
  }

  private static Check check(JsonNode json) {
    return new Check(
        json.path("part").asText(),
        Check.Result.valueOf(json.path("result").asText()),
        json.path("detail").asText());
  }

  private int report(Path file, List<Check> checks) {
    try (ResultPrinter printer = tapelake.printer()) {
      printer.start(List.of("part", "result", "detail"));
      checks.forEach(
          each -> printer.add(List.of(each.part(), each.result().name(), each.detail())));
    } catch (ResultPrinter.OutputException e) {
      // A reader that stops early must not turn a difference into success.
      if (!e.isBrokenPipe()) {
        throw e;
      }
    }

    boolean fails = checks.stream().anyMatch(Check::fails);
    tapelake.terminal().say(file + (fails ? " is NOT verified." : " is verified."));
    return fails ? ExitCode.SOFTWARE : ExitCode.OK;
  }

  @Command(name = "list", description = "Lists the packs that the lake has recorded.")
  int list() {
    ConsoleClient console = Remote.console(tapelake);
    if (console != null) {
      try (ResultPrinter printer = tapelake.printer()) {
        console.call("evidence").rows(printer);
      }

      return ExitCode.OK;
    }

    return use(
        evidence -> {
          try (ResultPrinter printer = tapelake.printer()) {
            evidence.list(printer);
          }

          return ExitCode.OK;
        });
  }

  private void print(Path file, Evidence.Created created) {
    created.caveats().forEach(tapelake.terminal()::say);
    try (ResultPrinter printer = tapelake.printer()) {
      printer.start(List.of("file", "alerts", "bytes", "sha256", "hold"));
      printer.add(
          List.of(
              file.toString(),
              created.alerts(),
              created.bytes(),
              created.sha256(),
              created.hold()));
    }
  }

  private int use(ToIntFunction<Evidence> work) {
    Settings settings = tapelake.runningSettings();
    try (Lake lake = Lake.open(settings.catalog());
        Trino trino = Trino.connect(settings.trinoUrl(), settings.trinoProperties())) {
      return work.applyAsInt(new Evidence(lake, trino, Clock.systemUTC()));
    }
  }
}
