package io.tapelake.cli;

import io.tapelake.deploy.Settings;
import io.tapelake.queries.Trino;
import java.io.IOException;
import java.io.StringWriter;
import java.util.OptionalLong;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Parameters;

@Command(name = "sql", description = "Runs one statement of Trino SQL in schema lake.surveillance.")
final class SqlCommand extends Subcommand {
  private static final String BYTE_ORDER_MARK = "\uFEFF";

  @Parameters(paramLabel = "QUERY", description = "The statement, or - to read standard input.")
  String query = "";

  @Override
  public Integer call() throws IOException {
    String sql = query.equals("-") ? standardInput() : query;
    if (sql.matches("[\\s;]*")) {
      tapelake.terminal().say("Cannot run an empty query.");
      return ExitCode.USAGE;
    }

    Settings settings = tapelake.runningSettings();
    try (Trino trino = Trino.connect(settings.trinoUrl(), settings.trinoProperties());
        ResultPrinter printer = tapelake.printer()) {
      OptionalLong changed = trino.run(sql, printer);
      changed.ifPresent(
          rows -> tapelake.terminal().say(rows > 0 ? "Done. Rows changed: " + rows : "Done."));
    }

    return ExitCode.OK;
  }

  private String standardInput() throws IOException {
    StringWriter text = new StringWriter();
    tapelake.terminal().in().transferTo(text);
    String sql = text.toString();
    return sql.startsWith(BYTE_ORDER_MARK) ? sql.substring(1) : sql;
  }
}
