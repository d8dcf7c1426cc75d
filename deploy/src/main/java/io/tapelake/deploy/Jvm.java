package io.tapelake.deploy;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How to run a server as a process that outlives this one and its terminal. */
record Jvm(Daemon service, Path jdk, List<String> options, List<Path> classPath, Class<?> main) {

  static Jvm kafka(List<Path> classPath) {
    return own(Service.KAFKA, KafkaMain.class, classPath, "-XX:+UseParallelGC");
  }

  static Jvm catalog(List<Path> classPath) {
    return own(
        Service.CATALOG,
        CatalogMain.class,
        classPath,
        "-XX:+UseSerialGC",
        logLevel("org.apache.iceberg", "warn"));
  }

  static Jvm flink(List<Path> classPath) {
    return own(
        Service.FLINK,
        FlinkMain.class,
        classPath,
        "-XX:+UseParallelGC",
        "--add-opens=java.base/java.lang=ALL-UNNAMED",
        "--add-opens=java.base/java.nio=ALL-UNNAMED",
        "--add-opens=java.base/java.util=ALL-UNNAMED",
        // These would write several lines for every checkpoint and commit, for ever.
        logLevel("org.apache.flink.runtime.checkpoint", "warn"),
        logLevel("org.apache.flink.runtime.source.coordinator", "warn"),
        logLevel("org.apache.hadoop.io.compress", "warn"),
        logLevel("org.apache.iceberg", "warn"),
        logLevel("org.apache.kafka", "warn"));
  }

  static Jvm console(List<Path> classPath) {
    return own(
        LocalConsole.DAEMON,
        HomeConsole.class,
        classPath,
        "-Xms64m",
        "-XX:+UseSerialGC",
        logLevel("io.javalin", "warn"),
        logLevel("org.apache", "warn"),
        logLevel("org.eclipse.jetty", "warn"));
  }

  static Jvm scheduler(List<Path> classPath) {
    return own(
        Scheduled.SCHEDULER,
        SchedulerMain.class,
        classPath,
        "-Xms32m",
        "-XX:+UseSerialGC",
        "-XX:TieredStopAtLevel=1",
        logLevel("org.apache", "warn"));
  }

  static Jvm maintain(List<Path> classPath) {
    return own(
        Scheduled.RUN,
        MaintainMain.class,
        classPath,
        "-XX:+UseParallelGC",
        // Every batch job would warn of things that a cluster in one process does not need.
        logLevel("org.apache", "error"));
  }

  /** Starts the server in its working folder, with a new log, and records its pid. */
  Process start(Home home, long heapMegabytes) {
    Path folder = home.run(service);
    Path log = home.log(service);
    Disk.createFolder(folder.resolve("tmp"));
    Disk.createFolder(log.resolveSibling(""));
    // In a file, so that hundreds of jars do not fill every listing of processes.
    Disk.write(folder.resolve("classpath.args"), "-cp " + quotedClassPath(folder) + "\n");

    List<String> command = new ArrayList<>(detach());
    if (service == Scheduled.RUN) {
      command.addAll(LowPriority.prefix());
    }

    command.add(Jdks.java(jdk).toString());
    command.add("-Xmx" + heapMegabytes + "m");
    command.add("-XX:+ExitOnOutOfMemoryError");
    command.add("-Dfile.encoding=UTF-8");
    command.add("-Djava.io.tmpdir=" + folder.resolve("tmp"));
    if (service == Service.FLINK || service == Service.TRINO || service == Scheduled.RUN) {
      command.addAll(HugePages.flags());
    }

    command.addAll(options);
    command.addAll(List.of("@classpath.args", main.getName(), home.realPath().toString()));
    try {
      if (Files.exists(log)) {
        Path previous = log.resolveSibling(log.getFileName() + ".1");
        Files.move(log, previous, StandardCopyOption.REPLACE_EXISTING);
      }

      ProcessBuilder builder =
          new ProcessBuilder(command)
              .directory(folder.toFile())
              .redirectInput(new File("/dev/null"))
              .redirectErrorStream(true)
              .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
      // Trino would colour its log file.
      builder.environment().put("NO_COLOR", "1");
      Process process = builder.start();
      record(home, process);
      return process;
    } catch (IOException e) {
      throw Disk.failure("start " + service.title() + " in", folder, e);
    }
  }

  private void record(Home home, Process process) {
    try {
      new PidFile(home, service).record(process.toHandle());
    } catch (RuntimeException e) {
      // Nothing could stop it later.
      process.destroyForcibly();
      throw e;
    }
  }

  /** The home's own jars are named from the working folder, as its path may hold a colon. */
  private String quotedClassPath(Path folder) {
    Path run = folder.resolveSibling("");
    String joined =
        classPath.stream()
            .map(entry -> entry.startsWith(run) ? folder.relativize(entry) : entry)
            .map(Path::toString)
            .collect(Collectors.joining(File.pathSeparator));
    return '"' + joined.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }

  /** Both ways keep the pid. macOS has no setsid, so there the terminal's signals are ignored. */
  private static List<String> detach() {
    return Stream.of("/usr/bin/setsid", "/bin/setsid")
        .filter(program -> Files.isExecutable(Path.of(program)))
        .findFirst()
        .map(List::of)
        .orElse(List.of("/bin/sh", "-c", "trap '' HUP INT TSTP; exec \"$@\"", "sh"));
  }

  private static Jvm own(Daemon service, Class<?> main, List<Path> classPath, String... more) {
    List<String> options = new ArrayList<>(List.of(more));
    options.add("-Dorg.slf4j.simpleLogger.defaultLogLevel=info");
    options.add("-Dorg.slf4j.simpleLogger.showDateTime=true");
    options.add("-Dorg.slf4j.simpleLogger.dateTimeFormat=yyyy-MM-dd'T'HH:mm:ss.SSSXXX");
    return new Jvm(service, Jdks.currentHome(), options, classPath, main);
  }

  private static String logLevel(String logger, String level) {
    return "-Dorg.slf4j.simpleLogger.log." + logger + "=" + level;
  }
}
