package io.tapelake.cli;

import io.tapelake.health.Figure;
import io.tapelake.health.Kind;
import io.tapelake.health.Problem;
import io.tapelake.health.Report;
import io.tapelake.health.Row;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Prints a report of health: for people a table of each kind of row, as JSON each row with its own
 * keys, and as CSV all rows under one header.
 */
final class ReportPrinter {
  private static final String PROBLEM = "problem";

  private ReportPrinter() {}

  static void print(Report report, Format format, Writer out) {
    switch (format) {
      case TABLE -> printTables(report, out);
      case CSV -> printCsv(report, out);
      case JSON -> printJson(report, out);
    }
  }

  private static void printTables(Report report, Writer out) {
    try (ResultPrinter text = new TablePrinter(out)) {
      for (Kind kind : Kind.values()) {
        if (!report.rows(kind).isEmpty()) {
          try (ResultPrinter table = TablePrinter.sparse(out)) {
            table.start(columns(List.of(kind.id()), kind.figures()));
            report
                .rows(kind)
                .forEach(row -> table.add(values(List.of(row.name()), row, kind.figures())));
          }
          text.line("");
        }
      }

      text.line(report.isHealthy() ? "Healthy." : "Unhealthy:");
      report.problems().forEach(problem -> text.line("- " + Texts.visible(problem.sentence())));
    }
  }

  private static void printJson(Report report, Writer out) {
    try (ResultPrinter json = new JsonPrinter(out)) {
      for (Kind kind : Kind.values()) {
        json.start(columns(List.of("kind", "name"), kind.figures()));
        report
            .rows(kind)
            .forEach(row -> json.add(values(List.of(kind.id(), row.name()), row, kind.figures())));
      }

      json.start(List.of("kind", "name", "healthy", "check", PROBLEM));
      for (Problem problem : report.problems()) {
        json.add(
            Arrays.asList(
                PROBLEM, problem.subject(), false, problem.check().id(), problem.sentence()));
      }
    }
  }

  private static void printCsv(Report report, Writer out) {
    List<Figure> figures = List.of(Figure.values());
    List<String> columns = columns(List.of("kind", "name"), figures);
    columns.addAll(List.of("check", PROBLEM));
    try (ResultPrinter csv = new CsvPrinter(out)) {
      csv.start(columns);
      for (Kind kind : Kind.values()) {
        for (Row row : report.rows(kind)) {
          List<@Nullable Object> values = values(List.of(kind.id(), row.name()), row, figures);
          values.addAll(Collections.nCopies(2, null));
          csv.add(values);
        }
      }

      for (Problem problem : report.problems()) {
        List<@Nullable Object> values = new ArrayList<>(List.of(PROBLEM, problem.subject()));
        figures.forEach(figure -> values.add(figure == Figure.HEALTHY ? Boolean.FALSE : null));
        values.addAll(List.of(problem.check().id(), problem.sentence()));
        csv.add(values);
      }
    }
  }

  private static List<String> columns(List<String> first, List<Figure> figures) {
    List<String> columns = new ArrayList<>(first);
    figures.forEach(figure -> columns.add(figure.column()));
    return columns;
  }

  private static List<@Nullable Object> values(List<String> first, Row row, List<Figure> figures) {
    List<@Nullable Object> values = new ArrayList<>(first);
    figures.forEach(figure -> values.add(row.value(figure)));
    return values;
  }
}
