package io.tapelake.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.github.dockerjava.api.model.ExposedPort;
import com.github.dockerjava.api.model.PortBinding;
import com.github.dockerjava.api.model.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.Network;
import org.testcontainers.containers.wait.strategy.Wait;

/** Apache Polaris and an S3 store in Docker, in place of a home's local catalog and disk. */
final class Containers implements AutoCloseable {
  static final String POLARIS = "apache/polaris:1.7.0";
  static final String STORE = "chrislusf/seaweedfs:4.18";
  static final String STORE_COMMAND =
      "server -ip=127.0.0.1 -ip.bind=127.0.0.1 -s3 -s3.ip.bind=0.0.0.0 -s3.port.iceberg=0 -master.volumePreallocate=false";

  private static final int S3_PORT = 8333;
  private static final int API_PORT = 8181;
  private static final int HEALTH_PORT = 8182;

  private final String secret = UUID.randomUUID().toString();
  private final Network network = Network.newNetwork();
  private final GenericContainer<?> store = container(STORE, S3_PORT);
  private final GenericContainer<?> polaris = container(POLARIS, API_PORT, HEALTH_PORT);

  /** Skips the caller's tests without Docker. Testcontainers is asked only if there is a socket. */
  static void assumeDocker() {
    boolean isPresent =
        hasSocket(System.getenv(), Path.of("/"))
            && DockerClientFactory.instance().isDockerAvailable();
    String message = "Skipping the tests on Polaris: this machine has no Docker.";
    if (!isPresent) {
      System.err.println(message);
    }

    assumeTrue(isPresent, message);
  }

  /** A Docker on another machine will not do, as the ports are published on its loopback. */
  static boolean hasSocket(Map<String, String> environment, Path root) {
    String host = environment.getOrDefault("DOCKER_HOST", "");
    Stream<String> places =
        host.isEmpty()
            ? Stream.of(
                "/var/run/docker.sock",
                environment.get("XDG_RUNTIME_DIR") + "/docker.sock",
                environment.get("HOME") + "/.docker/run/docker.sock",
                environment.get("HOME") + "/.docker/desktop/docker.sock")
            : Stream.of(host.replaceFirst("^unix://", ""));
    return places.anyMatch(
        place -> place.startsWith("/") && Files.exists(root.resolve(place.substring(1))));
  }

  /** Starts both, and leaves the home ready for {@code up}. */
  void serve(Path home) throws IOException {
    store
        .withNetworkAliases("store")
        .withCommand(STORE_COMMAND)
        .waitingFor(Wait.forHttp("/healthz"))
        .start();
    polaris
        .withEnv("AWS_REGION", "us-east-1")
        .withEnv("AWS_EC2_METADATA_DISABLED", "true")
        .withEnv("POLARIS_BOOTSTRAP_CREDENTIALS", "POLARIS,root," + secret)
        .waitingFor(Wait.forHttp("/q/health/ready").forPort(HEALTH_PORT))
        .withStartupTimeout(Duration.ofMinutes(3))
        .start();
    provision(
        home,
        """
        catalog.client.uri=http://127.0.0.1:%d/api/catalog
        polaris.admin-credential=root:%3$s
        polaris.internal-endpoint=http://store:8333
        s3.endpoint=http://127.0.0.1:%2$d
        s3.secret-access-key=%3$s
        """
            .formatted(polaris.getMappedPort(API_PORT), store.getMappedPort(S3_PORT), secret));
  }

  /** Given the lines that say where the servers are. */
  static void provision(Path home, String servers) throws IOException {
    Path settings = home.resolve("tapelake.properties");
    Files.writeString(
        settings,
        servers
            + """
            catalog.client.warehouse=lake
            catalog.client.scope=PRINCIPAL_ROLE:ALL
            polaris.location=s3://tapelake/lake
            s3.path-style-access=true
            s3.vended-credentials=false
            s3.access-key-id=tapelake
            """,
        StandardOpenOption.CREATE,
        StandardOpenOption.APPEND);
    assertThat(Run.of("--home", home, "--format=csv", "catalog", "provision").lines())
        .contains("CREATE,table orders,,");
    Files.writeString(
        settings,
        """
        catalog.client.credential=${file:credentials/tapelake.credential}
        trino.lake.iceberg.rest-catalog.oauth2.credential=${file:credentials/trino.credential}
        """,
        StandardOpenOption.APPEND);
  }

  @Override
  public void close() {
    polaris.stop();
    store.stop();
    network.close();
  }

  private GenericContainer<?> container(String image, Integer... ports) {
    PortBinding[] onLoopback =
        Arrays.stream(ports)
            .map(port -> new PortBinding(Ports.Binding.bindIp("127.0.0.1"), new ExposedPort(port)))
            .toArray(PortBinding[]::new);
    GenericContainer<?> container = new GenericContainer<>(image);
    container
        .withNetwork(network)
        .withExposedPorts(ports)
        .withEnv("AWS_ACCESS_KEY_ID", "tapelake")
        .withEnv("AWS_SECRET_ACCESS_KEY", secret)
        .withCreateContainerCmdModifier(
            command -> command.getHostConfig().withPortBindings(onLoopback));
    return container;
  }
}
