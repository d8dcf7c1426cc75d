package io.tapelake.benchmarks.stack;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.tapelake.jobs.live.LiveJob;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLConnection;
import java.time.Duration;

/** Asks Flink about the live job. A figure that cannot be had is NaN. */
final class LiveJobProbe {
  /** Flink gathers metrics when it is asked for one, but at most every ten seconds. */
  static final Duration INTERVAL = Duration.ofSeconds(11);

  private static final Duration GATHERING = Duration.ofSeconds(1);
  private static final int TIMEOUT_MILLIS = 10_000;
  private static final ObjectMapper JSON = new ObjectMapper();

  private final String flink;
  private final String job;
  private final String lag;

  LiveJobProbe(String flink) {
    this.flink = flink;
    this.job =
        "/jobs/" + named(get("/jobs/overview").path("jobs"), LiveJob.NAME).path("jid").asText();
    String vertex = named(get(job).path("vertices"), "Detect").path("id").asText();
    this.lag = job + "/vertices/" + vertex + "/subtasks/metrics?get=Detect.lagMillis&agg=max";
  }

  /** Takes a second. */
  double lagSeconds() {
    get(lag);
    Waits.until(System.nanoTime() + GATHERING.toNanos());
    return get(lag).path(0).path("max").asDouble(Double.NaN) / 1000;
  }

  double checkpointMebibytes() {
    JsonNode latest = get(job + "/checkpoints").path("latest").path("completed");
    return latest.path("state_size").asDouble(Double.NaN) / (1 << 20);
  }

  private static JsonNode named(JsonNode list, String start) {
    for (JsonNode one : list) {
      if (one.path("name").asText().startsWith(start)) {
        return one;
      }
    }

    return MissingNode.getInstance();
  }

  private JsonNode get(String path) {
    try {
      URLConnection connection = URI.create(flink + path).toURL().openConnection();
      connection.setConnectTimeout(TIMEOUT_MILLIS);
      connection.setReadTimeout(TIMEOUT_MILLIS);
      try (InputStream in = connection.getInputStream()) {
        return JSON.readTree(in);
      }
    } catch (IOException e) {
      System.err.println("Cannot ask Flink for " + path + ": " + e);
      return MissingNode.getInstance();
    }
  }
}
