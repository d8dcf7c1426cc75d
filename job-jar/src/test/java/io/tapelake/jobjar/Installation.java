package io.tapelake.jobjar;

import io.tapelake.deploy.Home;
import io.tapelake.deploy.LocalStack;
import io.tapelake.deploy.Settings;
import io.tapelake.jobjar.Children.Child;
import io.tapelake.testing.SecuredBroker;
import io.tapelake.testing.SharedData;
import java.io.IOException;
import java.io.Writer;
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
import java.util.Properties;

/**
 * A home whose tables are on an S3 server and whose Flink is a cluster, and all their processes.
 */
final class Installation implements AutoCloseable {
  static final Path JAR = SharedData.checkout().resolve("job-jar/target/tapelake-jobs.jar");

  private final Path home;
  private final Children children;
  // For a build that is interrupted.
  private final Thread hook = new Thread(this::stop);

  Installation(Path folder) throws IOException {
    this.home = Files.createDirectories(folder.resolve("home"));
    this.children = new Children(folder.resolve("output"));
    Runtime.getRuntime().addShutdownHook(hook);
  }

  Children children() {
    return children;
  }

  void configure(SecuredBroker kafka, S3Server s3, FlinkCluster flink) throws IOException {
    Files.writeString(
        home.resolve("tapelake.properties"),
        """
        flink.url=%s
        catalog.warehouse=s3://%s/warehouse
        s3.endpoint=%s
        s3.path-style-access=true
        s3.access-key-id=%s
        s3.kms-key=%s
        kafka.shards=4
        stack.start-timeout=10m
        archive.commit-interval=3s
        live.checkpoint-interval=3s
        """
            .formatted(
                flink.url(), S3Server.BUCKET, s3.endpoint(), S3Server.USER, S3Server.KMS_KEY));
    Properties secrets = new Properties();
    secrets.setProperty("s3.secret-access-key", s3.secret());
    kafka
        .client(kafka.password())
        .forEach((key, value) -> secrets.setProperty("kafka.client." + key, value));
    try (Writer file = Files.newBufferedWriter(home.resolve("secrets.properties"))) {
      secrets.store(file, null);
    }
  }

  Path home() {
    return home;
  }

  Settings settings() {
    return Home.at(home).settings();
  }

  /** Starts a {@code tapelake} command, which prints CSV. */
  Child tapelake(Object... arguments) {
    List<Object> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java"),
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-Dtapelake.root=" + SharedData.checkout(),
                "io.tapelake.cli.Main",
                "--home",
                home,
                "--format=csv"));
    command.addAll(List.of(arguments));
    return children.start(
        arguments[0].toString(),
        Map.of("CLASSPATH", System.getProperty("java.class.path")),
        command);
  }

  /** The first column of the first row that Trino gives, as text. */
  String sql(String query) throws SQLException {
    Settings settings = settings();
    try (Connection connection =
            DriverManager.getConnection(settings.trinoUrl(), settings.trinoProperties());
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(query)) {
      return rows.next() ? rows.getString(1) : null;
    }
  }

  @Override
  public void close() {
    Runtime.getRuntime().removeShutdownHook(hook);
    stop();
  }

  private void stop() {
    try {
      children.close();
    } finally {
      new LocalStack(Home.at(home)).down(progress -> {});
    }
  }
}
