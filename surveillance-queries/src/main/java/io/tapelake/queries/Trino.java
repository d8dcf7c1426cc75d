package io.tapelake.queries;

import io.tapelake.events.TapelakeException;
import io.trino.jdbc.TrinoDriver;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** A connection to Trino, whose session is in UTC unless the settings name a zone. */
public final class Trino implements AutoCloseable {
  private static final int PERMISSION_DENIED = 4;
  private static final String UNAUTHENTICATED = "Authentication failed";

  private final Connection connection;

  private Trino(Connection connection) {
    this.connection = connection;
  }

  /** Takes a trino-jdbc URL and its properties. The server is first reached by {@link #run}. */
  public static Trino connect(String url, Properties properties) {
    Properties all = new Properties();
    all.putAll(properties);
    if (!url.contains("timezone=")) {
      all.putIfAbsent("timezone", "UTC");
    }

    try {
      Connection connection = new TrinoDriver().connect(url, all);
      if (connection == null) {
        throw new TapelakeException("Cannot connect to Trino: its URL must start jdbc:trino://.");
      }

      return new Trino(connection);
    } catch (SQLException e) {
      // The driver's messages can quote the URL, whose query may hold a password.
      String cause = String.valueOf(e.getMessage()).replace(url, url.replaceFirst("\\?.*", ""));
      throw new TapelakeException("Cannot connect to Trino: " + cause);
    }
  }

  /**
   * Runs one statement, with or without a closing semicolon.
   *
   * @return empty if the statement gave a result; otherwise how many rows it changed
   */
  public OptionalLong run(String sql, Rows rows) {
    try (Statement statement = connection.createStatement()) {
      if (!statement.execute(withoutSemicolon(sql))) {
        return OptionalLong.of(statement.getLargeUpdateCount());
      }

      try (ResultSet result = statement.getResultSet()) {
        deliver(result, rows);
      }

      return OptionalLong.empty();
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  /** Runs a query with a value for each of its question marks. */
  public void query(String sql, List<?> values, Rows rows) {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < values.size(); i++) {
        statement.setObject(i + 1, values.get(i));
      }

      try (ResultSet result = statement.executeQuery()) {
        deliver(result, rows);
      }
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  /**
   * Whether Trino takes this connection's name and password, and lets it query.
   *
   * @throws TapelakeException if Trino cannot say, or makes the name wait
   */
  public boolean admits() {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery("SELECT 'sign-in'")) {
      return result.next();
    } catch (SQLException e) {
      boolean mustWait = String.valueOf(e.getMessage()).contains(": too many ");
      if ((isUnauthenticated(e) && !mustWait) || e.getErrorCode() == PERMISSION_DENIED) {
        return false;
      }

      throw failure(e);
    }
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      throw new TapelakeException("Cannot close the connection to Trino: " + e.getMessage(), e);
    }
  }

  /** The driver gives no code for it. */
  private static boolean isUnauthenticated(SQLException e) {
    return e.getErrorCode() == 0 && String.valueOf(e.getMessage()).startsWith(UNAUTHENTICATED);
  }

  private static TapelakeException failure(SQLException e) {
    if (isUnauthenticated(e)) {
      String cause = String.valueOf(e.getMessage()).replaceFirst("^.*: ", "");
      return new TapelakeException("Cannot sign in to Trino: " + cause, e);
    }

    String cause = String.valueOf(e.getMessage()).replaceFirst("^Query failed \\(#\\w+\\): ", "");
    return new TapelakeException("Cannot run the query: " + cause, e);
  }

  private static void deliver(ResultSet result, Rows rows) throws SQLException {
    ResultSetMetaData metadata = result.getMetaData();
    List<String> names = new ArrayList<>();
    List<String> types = new ArrayList<>();
    for (int column = 1; column <= metadata.getColumnCount(); column++) {
      names.add(metadata.getColumnLabel(column));
      types.add(metadata.getColumnTypeName(column));
    }

    // A query that fails at once should leave no header behind.
    boolean hasRow = result.next();
    rows.start(List.copyOf(names));
    for (; hasRow; hasRow = result.next()) {
      List<@Nullable Object> row = new ArrayList<>(names.size());
      for (int i = 0; i < names.size(); i++) {
        row.add(JdbcValues.read(result, i + 1, types.get(i)));
      }

      rows.add(row);
    }
  }

  private static String withoutSemicolon(String sql) {
    String trimmed = sql.stripTrailing();
    return trimmed.endsWith(";") ? trimmed.substring(0, trimmed.length() - 1) : trimmed;
  }
}
