package io.tapelake.benchmarks;

import io.tapelake.deploy.Settings;
import io.tapelake.events.EventTable;
import io.trino.jdbc.QueryStats;
import io.trino.jdbc.TrinoResultSet;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Runs statements in Trino, and says what they read. */
final class TrinoProbe implements AutoCloseable {
  /** The first row of a result as text, and the bytes and rows that were read from files. */
  record Answer(List<String> row, long bytes, long rows) {}

  private final Connection connection;

  TrinoProbe(Settings settings) throws SQLException {
    this.connection = DriverManager.getConnection(settings.trinoUrl(), settings.trinoProperties());
  }

  void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      if (statement.execute(sql)) {
        try (ResultSet result = statement.getResultSet()) {
          while (result.next()) {
            // A statement ends only once its result is read.
          }
        }
      }
    }
  }

  Answer query(String sql) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      List<String> row = new ArrayList<>();
      while (result.next()) {
        for (int i = row.size() + 1; i <= result.getMetaData().getColumnCount(); i++) {
          row.add(result.getString(i));
        }
      }

      QueryStats stats = result.unwrap(TrinoResultSet.class).getStats();
      return new Answer(row, stats.getPhysicalInputBytes(), stats.getProcessedRows());
    }
  }

  /** The count of the rows, and a checksum over every column. */
  Answer checksum(EventTable kind, String rows) throws SQLException {
    String columns =
        kind.columns().stream()
            .map(column -> '"' + column.columnName() + '"')
            .collect(Collectors.joining(", "));
    return query("SELECT count(*), to_hex(checksum(ROW(%s))) FROM %s".formatted(columns, rows));
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
