package io.tapelake.deploy;

import io.tapelake.events.TapelakeException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.UUID;

/** The local Trino's own certificate for loopback, as Trino takes passwords only over HTTPS. */
final class TrinoCertificate {
  private static final String ALIAS = "trino";
  private static final String OPTIONS =
      "-genkeypair -alias trino -keyalg EC -groupname secp256r1 -dname CN=localhost"
          + " -ext san=ip:127.0.0.1,dns:localhost -startdate -2d -validity 3650"
          + " -storetype PKCS12 -storepass:env STORE_PASSWORD -J-XX:TieredStopAtLevel=1";

  private TrinoCertificate() {}

  /** What clients trust. */
  static Path publicFile(Home home) {
    return home.access().resolve("trino.crt");
  }

  /** The key and the certificate, made if either file is missing. */
  static Path privateFile(Home home, Path jdk) {
    Path file = home.access().resolve("trino.pem");
    if (Files.exists(file) && Files.exists(publicFile(home))) {
      return file;
    }

    // The JDK has no public API that signs a certificate.
    Path store = home.access().resolve("draft.p12");
    String password = UUID.randomUUID().toString();
    Disk.createFolder(home.access());
    Disk.delete(store);
    Disk.delete(publicFile(home));
    try {
      keytool(jdk, store, password);
      KeyStore keys = KeyStore.getInstance(store.toFile(), password.toCharArray());
      String certificate = pem("CERTIFICATE", keys.getCertificate(ALIAS).getEncoded());
      byte[] key = keys.getKey(ALIAS, password.toCharArray()).getEncoded();
      Disk.write(file, pem("PRIVATE KEY", key) + certificate);
      Disk.write(publicFile(home), certificate);
      return file;
    } catch (IOException | GeneralSecurityException e) {
      throw new TapelakeException("Cannot make Trino's certificate: " + e.getMessage(), e);
    } finally {
      Disk.delete(store);
    }
  }

  private static void keytool(Path jdk, Path store, String password) throws IOException {
    List<String> command = new ArrayList<>(List.of(jdk.resolve("bin/keytool").toString()));
    command.addAll(List.of(OPTIONS.split(" ", -1)));
    command.addAll(List.of("-keystore", store.toString()));
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().put("STORE_PASSWORD", password);
    Process process = builder.start();
    process.getOutputStream().close();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    if (process.onExit().join().exitValue() != 0) {
      throw new IOException(output.strip());
    }
  }

  private static String pem(String label, byte[] bytes) {
    String text = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(bytes);
    return "-----BEGIN " + label + "-----\n" + text + "\n-----END " + label + "-----\n";
  }
}
