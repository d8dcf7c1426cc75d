package io.tapelake.faults;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.tapelake.events.TapelakeException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One of the product's processes, through all its lives. Each has a log. Thread-safe. */
final class Server {
  private static final int KILLED = 128 + 9;

  // Most lives last under a minute, so starting quickly matters more than running quickly.
  private static final List<String> OPTIONS =
      List.of(
          "-Xms128m",
          "-Xmx1g",
          "-XX:TieredStopAtLevel=1",
          "-XX:+UseSerialGC",
          "-XX:-UsePerfData",
          "-XX:+ExitOnOutOfMemoryError",
          "--add-opens=java.base/java.lang=ALL-UNNAMED",
          "--add-opens=java.base/java.nio=ALL-UNNAMED",
          "--add-opens=java.base/java.util=ALL-UNNAMED",
          "-Dfile.encoding=UTF-8",
          "-Dorg.slf4j.simpleLogger.showDateTime=true",
          "-Dorg.slf4j.simpleLogger.dateTimeFormat=HH:mm:ss.SSS",
          "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
          "-Dorg.slf4j.simpleLogger.log.io.tapelake=info",
          "-Dorg.slf4j.simpleLogger.log.org.apache.flink.runtime.executiongraph=info");

  private final String name;
  private final Path root;
  private final String classPath;
  private final List<String> arguments;
  private @Nullable Process process;
  private int lives;
  private boolean isClosed;

  /** The arguments start with the main class. */
  Server(String name, Path root, String classPath, String... arguments) {
    this.name = name;
    this.root = root;
    this.classPath = classPath;
    this.arguments = List.of(arguments);
  }

  void start(String... options) throws IOException {
    start(List.of(options), List.of());
  }

  /** Starts a life with these arguments after the usual ones. */
  void startWith(List<String> more) throws IOException {
    start(List.of(), more);
  }

  private synchronized void start(List<String> options, List<String> more) throws IOException {
    if (isClosed) {
      throw new TapelakeException("Cannot start " + name + ": the test is ending.");
    }

    Path folder = root.resolve("run").resolve(name);
    Folders.delete(folder);
    Path scratch = Files.createDirectories(folder.resolve("tmp"));
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(OPTIONS);
    command.addAll(options);
    if (Files.exists(sharedClasses())) {
      command.add("-XX:SharedArchiveFile=" + sharedClasses());
    }

    command.addAll(List.of("-Djava.io.tmpdir=" + scratch, Tethered.class.getName()));
    command.addAll(arguments);
    command.addAll(more);
    lives++;
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().put("CLASSPATH", classPath);
    this.process = builder.redirectErrorStream(true).redirectOutput(log().toFile()).start();
  }

  /** Starts a life that, if {@link #letGo} ends it, saves its classes for the later ones. */
  void startRecording() throws IOException {
    start("-XX:ArchiveClassesAtExit=" + sharedClasses(), "-Xlog:cds*=off");
  }

  synchronized Process letGo() throws IOException {
    Process ending = take();
    ending.getOutputStream().close();
    return ending;
  }

  /** Sends SIGKILL, and fails unless that is what ends the process. */
  synchronized void kill() throws InterruptedException {
    int status = take().destroyForcibly().waitFor();
    if (status != KILLED) {
      throw ended(status);
    }
  }

  /** For a process that ends by itself in time: whether it was SIGKILL that ended it. */
  synchronized boolean killIfAlive() throws InterruptedException {
    return Objects.requireNonNull(process).destroyForcibly().waitFor() == KILLED;
  }

  /** Null while the process lives. */
  synchronized @Nullable Integer exitStatus() {
    return process == null || process.isAlive() ? null : process.exitValue();
  }

  /** Fails if the process has ended by itself. */
  synchronized void requireAlive() {
    if (process != null && !process.isAlive()) {
      throw ended(process.exitValue());
    }
  }

  /** Does what a service manager would, if the process ended before it logged this. */
  synchronized void restartIfEndedBefore(String line) throws IOException {
    if (process != null && !process.isAlive()) {
      if (Files.readString(log(), ISO_8859_1).contains(line)) {
        throw ended(process.exitValue());
      }

      start();
    }
  }

  /** Ends the process for good. */
  synchronized void close() {
    this.isClosed = true;
    if (process != null) {
      take().destroyForcibly().onExit().orTimeout(30, TimeUnit.SECONDS).join();
    }
  }

  private Process take() {
    Process taken = Objects.requireNonNull(process);
    this.process = null;
    return taken;
  }

  TapelakeException ended(int status) {
    return new TapelakeException(
        "Cannot go on: %s ended by itself with status %d; see %s.".formatted(name, status, log()));
  }

  Path log() {
    return root.resolve("logs").resolve("%s.%03d.log".formatted(name, lives));
  }

  private Path sharedClasses() {
    return root.resolve("run").resolve(name + ".jsa");
  }
}
