package io.tapelake.faults;

import io.tapelake.events.TapelakeException;
import io.tapelake.faults.truth.JsonTape;
import io.tapelake.faults.truth.Truth;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Posts order events as a sender should: each request again and again, until it has an answer. */
final class HttpStream {
  private final URI feed;
  private final String token;
  private final Truth truth;
  private final Random random;
  private final AtomicLong answers = new AtomicLong();
  private final HttpClient client =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .proxy(HttpClient.Builder.NO_PROXY)
          .build();
  private volatile @Nullable JsonTape first;

  HttpStream(URI feed, String token, Truth truth, long seed) {
    this.feed = feed;
    this.token = token;
    this.truth = truth;
    this.random = new Random(seed);
  }

  /** How many requests have had their answer. */
  long answers() {
    return answers.get();
  }

  void run(BooleanSupplier goesOn) throws InterruptedException {
    for (int number = 0; goesOn.getAsBoolean(); number++) {
      JsonTape tape = new JsonTape(truth, Truth.day(number), random.nextLong());
      this.first = first == null ? tape : first;
      int requests = number == 0 ? 100 : 600;
      for (int i = 0; i < requests && goesOn.getAsBoolean(); i++) {
        post(tape, tape.events(random.nextInt(1, 12)), 200);
        if (i % 10 == 0) {
          post(tape, tape.unreadable(), 400);
        }

        Thread.sleep(random.nextInt(200));
      }
    }
  }

  /** Busts a fill of the first day, once {@link #run} has returned. */
  void bustOneMore() throws InterruptedException {
    JsonTape tape = Objects.requireNonNull(first);
    post(tape, tape.bust(), 200);
  }

  private void post(JsonTape tape, String body, int expected) throws InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(feed.resolve("/v1/channels/" + tape.name() + "/events"))
            .header("Authorization", "Bearer " + token)
            .header("Content-Type", "application/x-ndjson")
            .timeout(Duration.ofSeconds(30))
            .POST(HttpRequest.BodyPublishers.ofString(body))
            .build();
    while (!isAnswered(request, expected)) {
      Thread.sleep(100);
    }

    answers.incrementAndGet();
  }

  private boolean isAnswered(HttpRequest request, int expected) throws InterruptedException {
    HttpResponse<String> reply;
    try {
      reply = client.send(request, HttpResponse.BodyHandlers.ofString());
    } catch (IOException e) {
      return false;
    }

    // A 409 here would mean that the feed has forgotten or changed what it acknowledged.
    if (reply.statusCode() != expected && reply.statusCode() != 503) {
      throw new TapelakeException(
          "Cannot go on: the HTTP feed answered %d and not %d: %s"
              .formatted(reply.statusCode(), expected, reply.body()));
    }

    return reply.statusCode() == expected;
  }
}
