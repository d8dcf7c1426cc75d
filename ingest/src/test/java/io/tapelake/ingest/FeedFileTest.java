package io.tapelake.ingest;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapelake.events.Column;
import io.tapelake.events.DecodeOptions;
import io.tapelake.events.Event;
import io.tapelake.events.FeedException;
import io.tapelake.testing.SharedData;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FeedFileTest {
  private static final int ORDERS = 3000;

  private final List<Event> events = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();
  @TempDir Path folder;

  @Test
  void gzipInSeveralMembersGivesThePlainFilesEvents() throws IOException {
    byte[] log = log();
    decode(write(log));
    List<String> plain = events.stream().map(Event::toString).toList();
    events.clear();
    ByteArrayOutputStream members = new ByteArrayOutputStream();
    members.write(gzip(Arrays.copyOf(log, 1001)));
    members.write(gzip(Arrays.copyOfRange(log, 1001, log.length)));

    assertThat(decode(write(members.toByteArray())).failure()).isNull();
    assertThat(events.stream().map(Event::toString)).hasSize(ORDERS).isEqualTo(plain);
  }

  @Test
  void gzipThatIsCutOffGivesItsStartAndFails() throws IOException {
    byte[] archive = gzip(log());

    Outcome outcome = decode(write(Arrays.copyOf(archive, archive.length / 2)));

    assertThat(outcome.failure()).contains("feed: its gzip data is cut off");
    assertThat(events).hasSizeBetween(ORDERS / 3, ORDERS * 2 / 3);
  }

  @Test
  void gzipWithAWrongChecksumGivesNoEvent() throws IOException {
    byte[] archive = gzip(log());
    archive[archive.length - 6] ^= 1;
    Path file = write(archive);

    assertThatThrownBy(() -> decode(file)).hasMessageContaining("feed: its gzip data is damaged");
    assertThat(events).isEmpty();
  }

  @Test
  void aZipIsNotTakenForTheLogInsideIt() throws IOException {
    ByteArrayOutputStream archive = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(archive)) {
      zip.setLevel(0);
      zip.putNextEntry(new ZipEntry("orders.log"));
      zip.write(log());
    }

    assertThatThrownBy(feed(write(archive.toByteArray()))::check)
        .hasMessageEndingWith("feed: it is a zip archive; unpack it first.");
  }

  @Test
  void whatIsNoFeedIsRefusedByName() throws IOException {
    assertThatThrownBy(feed(write("symbol,price\nAAPL,1\n".getBytes(ISO_8859_1)))::check)
        .hasMessageContaining("feed: it is in none of the known formats");
    assertThatThrownBy(feed(folder.resolve("absent"))::check)
        .hasMessageEndingWith("absent: there is no such file.");
    assertThatThrownBy(feed(folder)::check).hasMessageContaining("it is a folder");
  }

  @Test
  void anEmptyFileIsOnlyWarnedOf() throws IOException {
    assertThat(decode(write(new byte[0])).failure()).isNull();
    assertThat(warnings).containsExactly("It holds no messages.");
  }

  @Test
  void anEventWithoutATradingDateGetsItsVenues() throws IOException {
    decode(write(log()));

    assertThat(LocalDate.ofEpochDay(events.get(0).number(Column.TRADING_DATE)))
        .isEqualTo("2020-01-30");
  }

  @Test
  void anItchFileWithoutADateIsRefusedBeforeItIsLoaded() throws IOException {
    Path file = write(Files.readAllBytes(SharedData.file("itch/aapl-20200130.itch")));

    assertThatThrownBy(feed(file)::check)
        .hasCauseInstanceOf(FeedException.MissingDate.class)
        .hasMessageContaining("--date");
  }

  @Test
  void recognisesARealGzippedItchFile() {
    Outcome outcome = decode(SharedData.file("itch/ex20101224.TEST_ITCH_50.gz"));

    assertThat(outcome.counts().events()).isEqualTo(12_012);
    assertThat(outcome.flags()).containsValue(117L);
  }

  private Outcome decode(Path file) {
    return feed(file)
        .decode(
            (channel, event) -> events.add(event.copy()),
            new LoadListener() {
              @Override
              public void warn(String warning) {
                warnings.add(warning);
              }
            });
  }

  private Path write(byte[] content) throws IOException {
    return Files.write(folder.resolve("feed"), content);
  }

  private static FeedFile feed(Path file) {
    return new FeedFile(file, DecodeOptions.of(file.getFileName().toString()).withVenue("XNAS"));
  }

  // Sent in New York's evening, when it is already the next day in UTC.
  private static byte[] log() {
    StringBuilder log = new StringBuilder();
    for (int n = 1; n <= ORDERS; n++) {
      log.append("8=FIX.4.4|9=0|35=D|49=FIRM|56=BROKER|34=" + n + "|52=20200131-00:30:00|11=o" + n)
          .append("|55=AAPL|54=1|38=100|40=2|44=320.14|60=20200131-00:30:00|10=000|\n");
    }

    return log.toString().getBytes(ISO_8859_1);
  }

  private static byte[] gzip(byte[] content) throws IOException {
    ByteArrayOutputStream archive = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(archive)) {
      out.write(content);
    }

    return archive.toByteArray();
  }
}
