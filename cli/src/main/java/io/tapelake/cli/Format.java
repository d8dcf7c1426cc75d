package io.tapelake.cli;

import java.io.Writer;

/** The values of {@code --format}. */
enum Format {
  TABLE,
  CSV,
  JSON;

  ResultPrinter printer(Writer out) {
    return switch (this) {
      case TABLE -> new TablePrinter(out);
      case CSV -> new CsvPrinter(out);
      case JSON -> new JsonPrinter(out);
    };
  }
}
