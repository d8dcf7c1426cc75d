package io.tapelake.deploy;

/** The Trino process. It is the only class of Tapelake on Trino's class path. */
final class TrinoMain {
  private TrinoMain() {}

  public static void main(String[] args) throws ReflectiveOperationException {
    // By reflection, since Trino is compiled for Java 25 and this for 17.
    Class<?> server = Class.forName("io.trino.server.Server");
    String version = server.getPackage().getImplementationVersion();
    server.getMethod("start", String.class).invoke(server.getConstructor().newInstance(), version);
  }
}
