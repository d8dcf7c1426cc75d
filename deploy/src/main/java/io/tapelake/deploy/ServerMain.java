package io.tapelake.deploy;

import java.nio.file.Path;
import org.slf4j.LoggerFactory;

/** What the processes of Kafka, the catalog and Flink share. */
final class ServerMain {
  private ServerMain() {}

  interface Server {
    void run(Home home, Settings settings) throws Exception;
  }

  /** Ends the process if the server fails: its other threads would keep it looking alive. */
  static void run(String[] args, Server server) {
    try {
      Home home = Home.at(Path.of(args[0]));
      server.run(home, home.settings());
    } catch (Exception | LinkageError e) {
      LoggerFactory.getLogger(ServerMain.class).error("The server has failed", e);
      Runtime.getRuntime().halt(1);
    }
  }
}
