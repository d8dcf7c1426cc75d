package io.tapelake.jobjar;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The processes that a test has started, each with its output in a folder. */
final class Children implements AutoCloseable {
  private final Path logs;
  private final List<Process> processes = new ArrayList<>();

  record Child(String name, Process process, Path out, Path err) {
    Child given(String input) throws IOException {
      try (OutputStream in = process.getOutputStream()) {
        in.write(input.getBytes(StandardCharsets.UTF_8));
      }

      return this;
    }

    int status() throws InterruptedException {
      return process.waitFor();
    }

    /** Waits for it to succeed. */
    String output() throws IOException, InterruptedException {
      int status = status();
      assertThat(status).as("The status of %s, which said:%n%s", name, all()).isZero();
      return Files.readString(out);
    }

    String all() throws IOException {
      return Files.readString(out) + Files.readString(err);
    }

    void kill() {
      Children.kill(process);
    }
  }

  Children(Path logs) throws IOException {
    this.logs = Files.createDirectories(logs);
  }

  static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  synchronized Child start(String name, Map<String, String> variables, List<?> command) {
    Path out = logs.resolve("%02d-%s.out".formatted(processes.size(), name));
    Path err = logs.resolve("%02d-%s.err".formatted(processes.size(), name));
    ProcessBuilder builder =
        new ProcessBuilder(command.stream().map(String::valueOf).toList())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile());
    builder.environment().keySet().removeIf(variable -> variable.matches("AWS_.*|(?i).*_proxy"));
    builder.environment().put("AWS_EC2_METADATA_DISABLED", "true");
    builder.environment().putAll(variables);
    try {
      Process process = builder.start();
      processes.add(process);
      return new Child(name, process, out, err);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public synchronized void close() {
    processes.forEach(Children::kill);
  }

  private static void kill(Process process) {
    List<ProcessHandle> all =
        Stream.concat(Stream.of(process.toHandle()), process.descendants()).toList();
    all.forEach(ProcessHandle::destroyForcibly);
    process.onExit().join();
  }
}
