package io.tapelake.deploy;

import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The Trino process. It is the only class of Tapelake on Trino's class path. */
final class TrinoMain {
  /** In the working folder: Tapelake's class path, a URI a line. */
  static final String OWN_JARS = "tapelake-jars.txt";

  private TrinoMain() {}

  public static void main(String[] args) throws ReflectiveOperationException, IOException {
    watchPolicy(args);
    // By reflection, since Trino is compiled for Java 25 and this for 17.
    Class<?> server = Class.forName("io.trino.server.Server");
    String version = server.getPackage().getImplementationVersion();
    server.getMethod("start", String.class).invoke(server.getConstructor().newInstance(), version);
  }

  /** In a class loader of its own, since Tapelake's libraries clash with Trino's. */
  private static void watchPolicy(String[] args) throws ReflectiveOperationException, IOException {
    List<URL> jars = new ArrayList<>();
    for (String line : Files.readAllLines(Path.of(OWN_JARS))) {
      jars.add(URI.create(line).toURL());
    }

    ClassLoader loader =
        new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
    Method watch =
        loader.loadClass("io.tapelake.deploy.PolicyWatch").getMethod("main", String[].class);
    watch.setAccessible(true);
    Thread thread =
        new Thread(
            () -> {
              try {
                watch.invoke(null, (Object) args);
              } catch (ReflectiveOperationException e) {
                // Without it, someone who was taken out of the policy would keep their access.
                Thread self = Thread.currentThread();
                self.getUncaughtExceptionHandler().uncaughtException(self, e);
                System.exit(1);
              }
            },
            "tapelake-policy");
    thread.setContextClassLoader(loader);
    thread.setDaemon(true);
    thread.start();
  }
}
