package io.tapelake.benchmarks;

import io.tapelake.deploy.HugePages;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** A JVM for Flink, which takes objects on its input and answers in lines. */
public final class ChildJvm implements AutoCloseable {
  /** The local stack's flags for Flink, with the heap that the benchmarks allow. */
  private static final List<String> JVM_FLAGS =
      List.of(
          "-Xmx2g",
          "-XX:+UseParallelGC",
          "-XX:+ExitOnOutOfMemoryError",
          "--add-opens=java.base/java.lang=ALL-UNNAMED",
          "--add-opens=java.base/java.nio=ALL-UNNAMED",
          "--add-opens=java.base/java.util=ALL-UNNAMED",
          "-Dorg.slf4j.simpleLogger.defaultLogLevel=error");

  private final Path log;
  private final Process process;
  private final ObjectOutputStream requests;
  private final BufferedReader replies;

  public ChildJvm(Class<?> main, String argument, List<String> moreFlags, Path scratch)
      throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(JVM_FLAGS);
    command.addAll(HugePages.flags());
    command.addAll(moreFlags);
    command.add("-Djava.io.tmpdir=" + scratch);
    command.addAll(List.of("-cp", System.getProperty("java.class.path")));
    command.addAll(List.of(main.getName(), argument));

    this.log = Files.createTempFile(scratch, "flink", ".log");
    this.process = new ProcessBuilder(command).redirectError(log.toFile()).start();
    this.requests = new ObjectOutputStream(process.getOutputStream());
    this.replies = process.inputReader(StandardCharsets.UTF_8);
  }

  /** Unlike an argument, which anyone could see, a request may hold the catalog's secret. */
  public void request(Object request) throws IOException {
    requests.writeObject(request);
    requests.flush();
  }

  /** The rest of the next line that starts so, or nothing if the JVM has died. */
  public Optional<String> reply(String start) throws IOException {
    // The JVM itself may print lines too.
    for (String line = replies.readLine(); line != null; line = replies.readLine()) {
      if (line.startsWith(start)) {
        return Optional.of(line.substring(start.length()));
      }
    }

    return Optional.empty();
  }

  public boolean endsWithin(Duration wait) throws InterruptedException {
    return process.waitFor(wait.toMillis(), TimeUnit.MILLISECONDS);
  }

  public Duration cpu() {
    return process.info().totalCpuDuration().orElseThrow();
  }

  public String log() throws IOException {
    return Files.readString(log);
  }

  @Override
  public void close() throws IOException {
    try {
      // An orderly exit lets a profiler write its file.
      requests.close();
      process.waitFor(30, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      process.destroyForcibly();
    }
  }
}
