package io.tapelake.deploy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tapelake.events.TapelakeException;
import io.tapelake.queries.Trino;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.Socket;
import java.net.URI;
import java.net.URL;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ExecutionException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.common.KafkaException;

/** Asks a server how it is. Each question gives up within a few seconds. */
final class Probes {
  static final String RUNNING = "running";
  static final String SILENT = "not answering";

  private static final int TIMEOUT_MILLIS = 5_000;
  private static final Pattern OWN_SENTENCE = Pattern.compile("TapelakeException: (.*)");

  private final Settings settings;
  private final ObjectMapper json = new ObjectMapper();

  Probes(Settings settings) {
    this.settings = settings;
  }

  static boolean accepts(int port) {
    try (Socket socket = new Socket(Proxy.NO_PROXY)) {
      socket.connect(Ports.address(port), TIMEOUT_MILLIS);
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  /** {@link #RUNNING}, or a few words on what is wrong. */
  String state(Service service) {
    try {
      return switch (service) {
        case KAFKA -> kafka();
        case CATALOG -> catalog();
        case FLINK -> flink();
        case TRINO -> trino();
      };
    } catch (IOException e) {
      return SILENT;
    }
  }

  private String kafka() {
    if (settings.isLocal(Service.KAFKA) && !accepts(settings.port(Key.KAFKA_PORT))) {
      return SILENT;
    }

    Admin admin;
    try {
      admin = settings.kafka().admin();
    } catch (KafkaException e) {
      return "no client: " + (e.getCause() == null ? e : e.getCause()).getMessage();
    }

    try {
      DescribeClusterOptions options = new DescribeClusterOptions().timeoutMs(TIMEOUT_MILLIS);
      return admin.describeCluster(options).nodes().get().isEmpty() ? "starting" : RUNNING;
    } catch (ExecutionException e) {
      return SILENT;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return SILENT;
    } finally {
      admin.close(Duration.ZERO);
    }
  }

  /** Asks with no token, so a refusal is a healthy answer. */
  private String catalog() throws IOException {
    HttpURLConnection request =
        request(Service.CATALOG, settings.address(Service.CATALOG) + "/v1/config");
    try {
      int status = request.getResponseCode();
      return status > 0 && status < 500 ? RUNNING : "answering with HTTP " + status;
    } finally {
      request.disconnect();
    }
  }

  private String flink() throws IOException {
    List<JsonNode> jobs = new ArrayList<>();
    for (String cluster : settings.address(Service.FLINK).split(",", -1)) {
      for (JsonNode job : read(Service.FLINK, cluster + "/jobs/overview").path("jobs")) {
        if (job instanceof ObjectNode fields) {
          jobs.add(fields.put("url", cluster + "/jobs/" + job.path("jid").asText()));
        }
      }
    }

    for (Job job : Job.values()) {
      String state = state(job, jobs);
      if (!state.equals(RUNNING)) {
        return state;
      }
    }

    return RUNNING;
  }

  private String state(Job wanted, List<JsonNode> jobs) throws IOException {
    String state = wanted.title() + " not started";
    for (JsonNode job : jobs) {
      if (job.path("name").asText().equals(wanted.flinkName())) {
        String word = job.path("state").asText().toLowerCase(Locale.ROOT);
        JsonNode tasks = job.path("tasks");
        if (word.equals(RUNNING) && tasks.path("running").asInt() == tasks.path("total").asInt()) {
          return RUNNING;
        }

        // A session cluster goes on listing the jobs that were stopped.
        if (word.equals("finished") || word.equals("canceled")) {
          continue;
        }

        String cause = lastFailure(job.path("url").asText());
        state =
            cause.isEmpty()
                ? wanted.title() + " " + (word.equals(RUNNING) ? "starting" : word)
                : wanted.failing() + cause;
      }
    }

    return state;
  }

  /** The first of Tapelake's own sentences in the job's latest failure, else its first line. */
  private String lastFailure(String jobUrl) throws IOException {
    String trace =
        read(Service.FLINK, jobUrl + "/exceptions?maxExceptions=1")
            .at("/exceptionHistory/entries/0/stacktrace")
            .asText();
    Matcher sentence = OWN_SENTENCE.matcher(trace);
    return sentence.find() ? sentence.group(1) : trace.lines().findFirst().orElse("");
  }

  private String trino() throws IOException {
    // Trino tells anyone whether it has started, so no certificate is needed for that.
    String address =
        settings.isLocal(Service.TRINO)
            ? "http://" + Settings.LOOPBACK + ":" + settings.port(Key.TRINO_INTERNAL_PORT)
            : settings.address(Service.TRINO);
    try {
      JsonNode info = read(Service.TRINO, address + "/v1/info");
      return info.path("starting").asBoolean(true) ? "starting" : RUNNING;
    } catch (SSLException e) {
      // Only the driver knows what trino.client.* says to trust.
      try (Trino trino = Trino.connect(settings.trinoUrl(), settings.trinoProperties())) {
        return trino.admits() ? RUNNING : "refusing the user";
      } catch (TapelakeException refusal) {
        return SILENT + ": " + e.getMessage();
      }
    }
  }

  private JsonNode read(Service service, String address) throws IOException {
    try (InputStream body = request(service, address).getInputStream()) {
      return json.readTree(body);
    }
  }

  private HttpURLConnection request(Service service, String address) throws IOException {
    URL url = URI.create(address).toURL();
    HttpURLConnection request =
        (HttpURLConnection)
            (settings.isLocal(service) ? url.openConnection(Proxy.NO_PROXY) : url.openConnection());
    request.setConnectTimeout(TIMEOUT_MILLIS);
    request.setReadTimeout(TIMEOUT_MILLIS);
    request.setRequestProperty("Accept", "application/json");
    return request;
  }
}
