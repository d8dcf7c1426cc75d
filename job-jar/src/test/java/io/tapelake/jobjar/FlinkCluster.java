package io.tapelake.jobjar;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tapelake.jobjar.Children.Child;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A standalone Flink session cluster on loopback, started by Flink's own scripts. */
final class FlinkCluster {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Path installed;
  private final Children children;
  private final Map<String, String> variables;
  private final Map<String, Child> taskManagers = new HashMap<>();
  private final int port = Children.freePort();
  private int started;

  FlinkCluster(Path installed, Path folder, Children children) throws IOException {
    this.installed = installed;
    this.children = children;
    Path conf = Files.createDirectories(folder.resolve("conf"));
    this.variables =
        Map.of(
            "JAVA_HOME", System.getProperty("java.home"),
            "FLINK_CONF_DIR", conf.toString(),
            "FLINK_LOG_DIR", Files.createDirectories(folder.resolve("log")).toString(),
            "FLINK_PID_DIR", folder.toString());
    for (String name : List.of("log4j-cli.properties", "log4j-console.properties")) {
      Files.copy(installed.resolve("conf").resolve(name), conf.resolve(name));
    }

    String usualOptions =
        Files.readAllLines(installed.resolve("conf/config.yaml")).stream()
            .filter(line -> line.contains("all: --add-"))
            .map(line -> line.substring(line.indexOf("--add-")))
            .findFirst()
            .orElseThrow();
    Files.writeString(
        conf.resolve("config.yaml"),
        """
        env.java.opts.all: %s -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Djava.io.tmpdir=%s
        jobmanager.bind-host: 127.0.0.1
        jobmanager.rpc.address: 127.0.0.1
        jobmanager.rpc.port: %d
        jobmanager.memory.process.size: 1200m
        rest.address: 127.0.0.1
        rest.bind-address: 127.0.0.1
        rest.port: %d
        taskmanager.bind-host: 127.0.0.1
        taskmanager.host: 127.0.0.1
        taskmanager.memory.process.size: 2g
        taskmanager.memory.jvm-metaspace.size: 512m
        taskmanager.numberOfTaskSlots: 4
        taskmanager.load-balance.mode: SLOTS
        heartbeat.interval: 1s
        web.refresh-interval: 500ms
        execution.checkpointing.dir: %s
        execution.checkpointing.savepoint-dir: %s
        """
            .formatted(
                usualOptions,
                Files.createDirectories(folder.resolve("tmp")),
                Children.freePort(),
                port,
                folder.resolve("checkpoints").toUri(),
                folder.resolve("savepoints").toUri()));
    script("jobmanager", "jobmanager.sh", List.of("start-foreground"));
    addTaskManager();
    addTaskManager();
  }

  String url() {
    return "http://127.0.0.1:" + port;
  }

  void addTaskManager() {
    String id = "worker-" + ++started;
    taskManagers.put(
        id,
        script(
            id, "taskmanager.sh", List.of("start-foreground", "-Dtaskmanager.resource-id=" + id)));
  }

  /** Kills the task manager that runs the job's last task. */
  void killTaskManagerOf(String job) {
    JsonNode vertices = get("/jobs/" + job).path("vertices");
    String last = vertices.get(vertices.size() - 1).path("id").asText();
    String id = get("/jobs/" + job + "/vertices/" + last).at("/subtasks/0/taskmanager-id").asText();
    Objects.requireNonNull(taskManagers.remove(id), id).kill();
  }

  List<String> taskManagerIds() {
    return get("/taskmanagers").path("taskmanagers").findValuesAsText("id");
  }

  /** Starts the {@code flink} command. */
  Child flink(List<?> arguments) {
    return script("flink-" + arguments.get(0), "flink", arguments);
  }

  List<JsonNode> jobs() {
    List<JsonNode> jobs = new ArrayList<>();
    get("/jobs/overview").path("jobs").forEach(jobs::add);
    return jobs;
  }

  JsonNode get(String path) {
    try (InputStream body =
        URI.create(url() + path).toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
      return JSON.readTree(body);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Child script(String name, String script, List<?> arguments) {
    List<Object> command = new ArrayList<>(List.of(installed.resolve("bin").resolve(script)));
    command.addAll(arguments);
    return children.start(name, variables, command);
  }
}
