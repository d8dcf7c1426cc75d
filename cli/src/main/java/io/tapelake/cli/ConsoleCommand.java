package io.tapelake.cli;

import io.tapelake.console.Links;
import io.tapelake.deploy.HomeConsole;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;

@Command(name = "console", description = "Prints a link that signs you in to the web console.")
final class ConsoleCommand extends Subcommand {
  static final String TERMS =
      "This link signs you in as the owner, once, within %d minutes:"
          .formatted(Links.LIFETIME.toMinutes());

  @Override
  public Integer call() {
    String link = HomeConsole.link(tapelake.home(), "/");
    tapelake
        .terminal()
        .say(tapelake.home().settings().isPersonal() ? "Sign in with your password at:" : TERMS);
    try (ResultPrinter printer = tapelake.printer()) {
      if (tapelake.format() == Format.TABLE) {
        printer.line(link);
      } else {
        printer.start(List.of("link"));
        printer.add(List.of(link));
      }
    }

    return ExitCode.OK;
  }

  @Command(name = "serve", description = "Runs the console in the foreground, until stopped.")
  int serve() {
    try {
      HomeConsole.serve(tapelake.home(), tapelake.terminal()::say);
    } catch (InterruptedException e) {
      tapelake.terminal().say("Stopping.");
    }

    return ExitCode.OK;
  }
}
