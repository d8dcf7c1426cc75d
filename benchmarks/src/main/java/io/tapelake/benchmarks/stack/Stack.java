package io.tapelake.benchmarks.stack;

import io.tapelake.deploy.Home;
import io.tapelake.deploy.LocalStack;
import io.tapelake.deploy.Settings;
import io.tapelake.events.TapelakeException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.util.FileUtils;

/** A local stack in a temporary home. Closing it stops the servers, and so does a signal. */
final class Stack implements AutoCloseable {
  private final Path folder;
  private final Home home;
  private final LocalStack servers;
  private boolean closed;

  /** Makes the home, with these settings changed, and starts nothing. */
  Stack(Map<String, String> changes) throws IOException {
    this.folder = Files.createTempDirectory("tapelake-stack");
    this.home = Home.at(folder);
    this.servers = new LocalStack(home);
    Files.write(
        folder.resolve("tapelake.properties"),
        changes.entrySet().stream().map(one -> one.getKey() + "=" + one.getValue()).toList());
    // A bad value should not wait for the input to be simulated.
    home.settings();
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
  }

  /** Synchronized, so that a signal meanwhile stops all that this starts. */
  synchronized void up() {
    if (closed) {
      throw new TapelakeException("Cannot start the stack: the benchmark is ending.");
    }

    servers.up(System.err::println);
  }

  Path inputs() throws IOException {
    return Files.createDirectories(folder.resolve("inputs"));
  }

  Settings settings() {
    return home.settings();
  }

  Processes processes() {
    return new Processes(folder);
  }

  String flinkAddress() {
    return servers.status().stream()
        .filter(server -> server.service().equals("flink"))
        .findFirst()
        .orElseThrow()
        .address();
  }

  Connection trino() throws SQLException {
    Settings settings = settings();
    return DriverManager.getConnection(settings.trinoUrl(), settings.trinoProperties());
  }

  /** Every row of the result, as text. */
  List<List<String>> query(String sql) throws SQLException {
    try (Connection trino = trino();
        Statement statement = trino.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      List<List<String>> rows = new ArrayList<>();
      while (result.next()) {
        List<String> row = new ArrayList<>();
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          row.add(String.valueOf(result.getString(i)));
        }

        rows.add(row);
      }

      return rows;
    }
  }

  /** Keeps only the logs, without which a long run that went wrong could not be explained. */
  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }

    this.closed = true;
    servers.down(System.err::println);
    Path logs = folder.resolve("logs");
    try {
      if (Files.isDirectory(logs)) {
        Path kept = Files.move(logs, folder.resolveSibling(folder.getFileName() + "-logs"));
        System.err.println("The servers' logs are in " + kept);
      }
    } catch (IOException e) {
      System.err.println("Cannot keep the servers' logs: " + e);
    }

    FileUtils.deleteDirectoryQuietly(folder.toFile());
  }
}
