package io.tapelake.cli;

import io.tapelake.deploy.Home;
import io.tapelake.deploy.LocalStack;
import io.tapelake.deploy.Settings;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The options that every command takes. */
@Command(
    name = "tapelake",
    description = "An open trade-surveillance lakehouse.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {
      DemoCommand.class,
      UpCommand.class,
      DownCommand.class,
      StatusCommand.class,
      DecodeCommand.class,
      IngestCommand.class,
      ListenCommand.class,
      ReferenceCommand.class,
      SchemaCommand.class,
      SqlCommand.class,
      QueryCommand.class,
      BookCommand.class,
      ChangesCommand.class,
      TcaCommand.class,
      SurveilCommand.class,
      AlertsCommand.class,
      CaseCommand.class,
      EvidenceCommand.class,
      ExportCommand.class,
      TailCommand.class,
      ReplayCommand.class,
      ReconcileCommand.class,
      WithdrawCommand.class,
      MaintainCommand.class,
      HoldCommand.class,
      DisposeCommand.class,
      StorageCommand.class,
      EmergencyCommand.class,
      UserCommand.class,
      PolicyCommand.class,
      AuditCommand.class,
      CatalogCommand.class,
      ConsoleCommand.class,
      MetricsCommand.class,
      SimulateCommand.class
    })
final class Tapelake implements Callable<Integer> {
  private final Terminal terminal;

  @Option(
      names = "--home",
      paramLabel = "DIR",
      scope = ScopeType.INHERIT,
      description =
          "Holds the settings and the local stack's data. Default: TAPELAKE_HOME, else ~/.tapelake.")
  private @Nullable Path home;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      scope = ScopeType.INHERIT,
      description = "table (the default), csv, or json for one object a line.")
  private @Nullable Format format;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Shows this help.")
  boolean help;

  Tapelake(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    new CommandLine(this).usage(terminal.err());
    return ExitCode.USAGE;
  }

  Terminal terminal() {
    return terminal;
  }

  Home home() {
    return Home.at(home);
  }

  LocalStack stack() {
    return new LocalStack(home());
  }

  /** The settings, once it is known that there is a stack to use them with. */
  Settings runningSettings() {
    stack().requireRunning();
    return home().settings();
  }

  Format format() {
    return format == null ? Format.TABLE : format;
  }

  ResultPrinter printer() {
    return format().printer(terminal.out());
  }
}
