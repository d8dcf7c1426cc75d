package io.tapelake.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;

/** A {@link TestBroker} that speaks only SASL over TLS, with one user and its own certificate. */
public final class SecuredBroker implements AutoCloseable {
  private final String password = UUID.randomUUID().toString();
  private final Path store;
  private final TestBroker broker;

  public SecuredBroker(Path folder) throws Exception {
    this.store = Files.createDirectories(folder).resolve("broker.p12");
    makeCertificate();
    Map<String, String> settings = new HashMap<>(trust());
    // That is only the listener's name.
    settings.put("listener.security.protocol.map", "PLAINTEXT:SASL_SSL,CONTROLLER:PLAINTEXT");
    settings.put("inter.broker.listener.name", "PLAINTEXT");
    settings.put("sasl.enabled.mechanisms", "PLAIN");
    settings.put("sasl.mechanism.inter.broker.protocol", "PLAIN");
    settings.put(
        "listener.name.plaintext.plain.sasl.jaas.config",
        login(password) + " user_tapelake=\"" + password + "\";");
    settings.put("ssl.keystore.location", store.toString());
    settings.put("ssl.keystore.password", password);
    this.broker = new TestBroker(folder.resolve("data"), settings);
  }

  public String password() {
    return password;
  }

  /** The properties of a client that signs in with this password. */
  public Map<String, String> client(String given) {
    Map<String, String> client = new HashMap<>(trust());
    client.put("bootstrap.servers", broker.address());
    client.put("security.protocol", "SASL_SSL");
    client.put("sasl.mechanism", "PLAIN");
    client.put("sasl.jaas.config", login(given) + ";");
    return client;
  }

  @Override
  public void close() {
    broker.close();
  }

  private Map<String, String> trust() {
    return Map.of("ssl.truststore.location", store.toString(), "ssl.truststore.password", password);
  }

  private static String login(String password) {
    return "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"tapelake\" password=\""
        + password
        + "\"";
  }

  private void makeCertificate() throws IOException, InterruptedException {
    ProcessBuilder keytool =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-genkeypair",
                "-keyalg",
                "EC",
                "-dname",
                "CN=broker",
                "-ext",
                "san=ip:127.0.0.1",
                "-keystore",
                store.toString(),
                "-storepass:env",
                "STORE_PASSWORD")
            .redirectErrorStream(true)
            .redirectOutput(store.resolveSibling("keytool.log").toFile());
    keytool.environment().put("STORE_PASSWORD", password);
    if (keytool.start().waitFor() != 0) {
      throw new IOException("Cannot make a certificate: see keytool.log beside " + store);
    }
  }
}
