package io.tapelake.health;

import java.util.ArrayList;
import java.util.List;

/** What one survey found. */
public final class Report {
  private final List<Row> rows = new ArrayList<>();
  private final List<Problem> problems = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();

  Report() {}

  public List<Row> rows(Kind kind) {
    return rows.stream().filter(row -> row.kind() == kind).toList();
  }

  public List<Problem> problems() {
    return List.copyOf(problems);
  }

  /** Sentences on what the figures leave out. They do not make it unhealthy. */
  public List<String> notes() {
    return List.copyOf(notes);
  }

  public boolean isHealthy() {
    return problems.isEmpty();
  }

  Row add(Row row) {
    rows.add(row);
    return row;
  }

  void fail(Row row, Check check, String sentence) {
    row.set(Figure.HEALTHY, false);
    problems.add(new Problem(check, row.name(), sentence));
  }

  void unknown(String subject, String sentence) {
    problems.add(new Problem(Check.UNKNOWN, subject, sentence));
  }

  void note(String sentence) {
    notes.add(sentence);
  }
}
