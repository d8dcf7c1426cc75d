package io.tapelake.http;

import static io.tapelake.events.EventTable.DEAD_LETTERS;
import static io.tapelake.events.EventTable.ORDERS;
import static io.tapelake.http.RunningFeed.line;
import static io.tapelake.http.RunningFeed.lines;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.http.RunningFeed.Answer;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class SequenceTest {
  private final MemoryGateway kafka = new MemoryGateway();
  private RunningFeed feed;

  @BeforeEach
  void start() throws Exception {
    this.feed = new RunningFeed(kafka);
  }

  @AfterEach
  void stop() throws Exception {
    feed.close();
  }

  @Test
  void thePositionFollowsWhatIsCommitted() {
    assertThat(feed.get("oms").json())
        .hasToString(
            "{\"channel\":\"oms\",\"first_sequence\":null,\"last_sequence\":null,"
                + "\"next_sequence\":1,\"missing\":0,\"gaps\":[]}");

    Answer answer = feed.post("oms", lines(1, 3));

    assertThat(kafka.column("sequence")).containsExactly(1L, 2L, 3L);
    assertThat(answer.status()).isEqualTo(200);
    assertThat(answer.number("stored")).isEqualTo(3);
    assertThat(feed.get("oms").number("last_sequence")).isEqualTo(3);
    assertThat(feed.get("oms/events").json()).isEqualTo(feed.get("oms").json());
    assertThat(feed.get("other").number("next_sequence")).isEqualTo(1);
  }

  @Test
  void aRetryOrAnOverlapAddsOnlyWhatIsNew() {
    feed.post("oms", lines(0, 3));

    assertThat(feed.post("oms", lines(0, 3)).number("already_stored")).isEqualTo(4);
    assertThat(feed.post("oms", lines(2, 5)).number("stored")).isEqualTo(2);
    assertThat(kafka.column("sequence")).containsExactly(0L, 1L, 2L, 3L, 4L, 5L);
    assertThat(kafka.receiptSum("messages")).isEqualTo(6);
  }

  @Test
  void aRetryMayOrderItsFieldsAnewAndHaveALaterSendingTime() {
    feed.post("oms", line(1, "'desk':'A','quantity':1.5,'sending_ns':1772461800000000002"));

    Answer retry =
        feed.post(
            "oms", line(1, " 'quantity' : '1.5','sending_ns':1772461809000000000, 'desk':'A'"));

    assertThat(retry.number("already_stored")).isEqualTo(1);
    assertThat(kafka.rows(ORDERS)).hasSize(1);
  }

  @Test
  void aReusedNumberIsRefusedAndKeptAsADeadLetter() {
    feed.post("oms", lines(1, 2));
    String other = line(2, "'quantity':5");

    feed.post("oms", line(1, "") + other + line(3, ""));
    Answer answer = feed.post("oms", line(1, "") + other + line(3, ""));

    assertThat(answer.status()).isEqualTo(409);
    assertThat(answer.text("error")).isEqualTo("sequence_reused");
    assertThat(answer.text("message")).contains("line 2", "another event with sequence 2");
    assertThat(answer.number("next_sequence")).isEqualTo(3);
    assertThat(kafka.column("sequence")).containsExactly(1L, 2L);
    assertThat(kafka.rows(DEAD_LETTERS)).hasSize(1);
    assertThat(kafka.rows(DEAD_LETTERS).get(0))
        .containsEntry("sequence", 2L)
        .containsEntry("raw", ByteBuffer.wrap(other.strip().getBytes(UTF_8)));
    assertThat(feed.post("oms", line(3, "")).number("stored")).isEqualTo(1);
    assertThat(kafka.opened).hasValue(1);
  }

  @Test
  void aGapIsRefusedBeforeOrInsideARequest() {
    feed.post("oms", lines(1, 2));

    Answer before = feed.post("oms", lines(4, 5));
    Answer inside = feed.post("oms", line(3, "") + line(5, ""));

    assertThat(before.status()).isEqualTo(409);
    assertThat(before.text("error")).isEqualTo("sequence_gap");
    assertThat(before.number("next_sequence")).isEqualTo(3);
    assertThat(inside.text("message")).contains("line 2: it has sequence 5, but 4 is due");
    assertThat(kafka.column("sequence")).containsExactly(1L, 2L);
  }

  @Test
  void anAcceptedGapIsRecordedOnceAndCanBeFilled() {
    feed.post("oms", lines(1, 2));

    feed.postOverGap("oms", lines(6, 7));
    Answer again = feed.postOverGap("oms", lines(6, 7));

    assertThat(again.json().get("gaps")).hasToString("[[3,5]]");
    assertThat(again.number("missing")).isEqualTo(3);
    assertThat(feed.post("oms", line(4, "")).json().get("gaps")).hasToString("[[3,3],[5,5]]");
    assertThat(feed.post("oms", lines(1, 8)).number("missing")).isZero();
    assertThat(kafka.column("sequence")).containsExactly(1L, 2L, 6L, 7L, 4L, 3L, 5L, 8L);
    assertThat(kafka.receiptSum("missing")).isEqualTo(3);
  }

  @Test
  void aChannelStartsAboveOneOnlyWhenAsked() {
    assertThat(feed.post("oms", lines(500, 501)).status()).isEqualTo(409);
    assertThat(feed.postOverGap("oms", lines(500, 501)).number("first_sequence")).isEqualTo(500);
    assertThat(kafka.receiptSum("missing")).isZero();
  }

  @Test
  void badLinesAreNamedAndKeptAndTheirNumbersStayFree() {
    String body = line(1, "") + "\n{oops}\n" + line(3, "").replace("NEW", "NEWT");

    feed.post("oms", body);
    Answer answer = feed.post("oms", body);

    assertThat(answer.status()).isEqualTo(400);
    assertThat(answer.json().get("lines").findValuesAsText("line")).containsExactly("3", "4");
    assertThat(kafka.rows(ORDERS)).isEmpty();
    assertThat(kafka.rows(DEAD_LETTERS)).hasSize(2);
    assertThat(kafka.rows(DEAD_LETTERS).get(0))
        .containsEntry("reason", "Cannot take line 3: it is not valid JSON near column 2.")
        .containsEntry("position", (long) body.indexOf("{oops}"))
        .containsEntry("raw", ByteBuffer.wrap("{oops}".getBytes(UTF_8)));
    assertThat(feed.post("oms", lines(1, 3)).number("stored")).isEqualTo(3);
  }

  @Test
  void racingSendersStoreEachEventOnce() throws Exception {
    List<Callable<Long>> senders = new ArrayList<>();
    for (int i = 0; i < 12; i++) {
      String channel = "oms" + i % 2 + ":run" + i % 4;
      senders.add(
          () -> {
            long stored = 0;
            for (int first = 1; first < 100; first += 10) {
              stored += feed.post(channel, lines(first, first + 9)).number("stored");
            }

            return stored;
          });
    }

    ExecutorService pool = Executors.newFixedThreadPool(senders.size());
    long stored = 0;
    for (Future<Long> sender : pool.invokeAll(senders)) {
      stored += sender.get();
    }

    pool.shutdown();
    assertThat(stored).isEqualTo(400);
    assertThat(kafka.rows(ORDERS)).hasSize(400);
    assertThat(kafka.opened).hasValue(2);
  }
}
