package io.tapelake.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.detection.Alert;
import io.tapelake.detection.Rule;
import io.tapelake.events.Channel;
import io.tapelake.events.DecodeOptions;
import io.tapelake.events.kafka.Publisher;
import io.tapelake.ingest.FeedFile;
import io.tapelake.ingest.LoadListener;
import io.tapelake.jobs.surveil.Surveillance;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;

class LaterBustTest extends ArchiveFixture {
  private static final LocalDate FRIDAY = LocalDate.of(2026, 3, 6);

  @Test
  void aBustOnMondaySupersedesFridaysAlert() throws Exception {
    start(OFTEN, 1, noRestarts());
    Surveillance surveillance = new Surveillance(feed.kafka(), catalog.settings("test"), 64);
    load(
        report(1, "20260306", "37=B|11=B|17=E1|150=F|54=1"),
        report(2, "20260306", "37=S|11=S|17=E2|150=F|54=2"));
    assertThat(surveillance.record(FRIDAY, "").revision().versions())
        .extracting(Alert::rule)
        .containsExactly(Rule.WASH_TRADE);

    load(report(3, "20260309", "37=S|11=S|17=E3|19=E2|150=H|54=2"));
    Surveillance.Outcome outcome = surveillance.record(FRIDAY, "");

    assertThat(outcome.orderEvents()).isEqualTo(2);
    assertThat(outcome.revision().versions())
        .extracting(Alert::status)
        .containsExactly(Alert.Status.SUPERSEDED);
  }

  private void load(String... lines) throws IOException {
    Path log = Files.writeString(folder.resolve("fix.log"), String.join("", lines));
    try (Publisher publisher = Publisher.open(feed.kafka())) {
      Set<Channel> known = new HashSet<>();
      new FeedFile(log, DecodeOptions.of("fix.log"))
          .decode(
              (channel, event) -> {
                if (known.add(channel)) {
                  publisher.recall(channel, marks -> {});
                }

                publisher.add(channel, event);
              },
              new LoadListener() {});
      publisher.commit();
    }
  }

  private static String report(int sequence, String day, String fields) {
    String body =
        "35=8|49=DROP|56=FIRM|34=%d|52=%s-15:00:00.000|60=%2$s-15:00:00.000|%s|39=2|1=A1|55=ACME|"
                .formatted(sequence, day, fields)
            + "30=XNAS|880=M1|38=5000|32=5000|31=10|14=5000|151=0|6=10|";
    String message = ("8=FIX.4.4|9=" + body.length() + "|" + body).replace('|', '\u0001');
    return message + "10=%03d\u0001\n".formatted(message.chars().sum() % 256);
  }
}
