package io.tapelake.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapelake.events.TapelakeException;
import io.tapelake.health.WatchedFeed;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
  @TempDir Path folder;

  @Test
  void defaults() {
    Settings settings = Setup.complete(home());

    assertThat(settings.commitInterval()).isEqualTo(Duration.ofSeconds(2));
    assertThat(settings.retention()).isEqualTo(Duration.ofDays(7));
    assertThat(settings.kafka().shards()).isEqualTo(8);
    assertThat(settings.kafka().topicPrefix()).isEqualTo("tapelake");
    assertThat(settings.trinoUrl()).matches("jdbc:trino://127.0.0.1:[0-9]+/lake/surveillance");
    assertThat(settings.trinoProperties()).containsKey("user");
  }

  @Test
  void guessesNoAddressBeforeTheFirstUp() {
    Settings settings = home().settings();

    assertThatThrownBy(settings::kafka).hasMessageContaining("run `tapelake up");
    assertThatThrownBy(settings::catalog).hasMessageContaining("run `tapelake up");
    assertThatThrownBy(settings::trinoUrl).hasMessageContaining("run `tapelake up");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void readsWhatWindowsEditorsWrite() throws IOException {
    Settings settings =
        read(
            "\uFEFFarchive.commit-interval = 500ms \r\n# note\r\nflink.heap=3G\r\nkafka.shards=\r\n");

    assertThat(settings.commitInterval()).isEqualTo(Duration.ofMillis(500));
    assertThat(settings.heapMegabytes(Service.FLINK)).isEqualTo(3072);
  }

  @ParameterizedTest
  @CsvSource({
    "kafka.shard, kafka.shards",
    "archive.commit.interval, archive.commit-interval",
    "archive.commitInterval, archive.commit-interval",
    "KAFKA_SHARDS, kafka.shards",
    "shards, kafka.shards",
    "status.maxlag, status.max-lag",
    "kafka.bootstrap.servers, kafka.client.bootstrap.servers",
    "kafka.clients.security.protocol, kafka.client.security.protocol",
  })
  void suggestsTheNearestKey(String written, String meant) {
    assertThatThrownBy(() -> read(written + "=1"))
        .isInstanceOf(TapelakeException.class)
        .hasMessage(
            "Cannot use %s in %s: there is no such key. Did you mean %s?",
            written, home().settingsFile(), meant);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          colour | blue | there is no such key
          kafka.shards | 0 | '0' is not a whole number from 1 to 1024
          kafka.shards | 99999999999 | '99999999999' is not a whole number from 1 to 1024
          kafka.topic-prefix | a b | use up to 200 letters, digits, '.', '_' and '-'
          kafka.retention | 7 | '7' is not a duration such as 500ms, 2s, 5m, 12h or 7d
          kafka.retention | 7m | '7m' is less than 1h
          archive.commit-interval | 0s | '0s' is less than 100ms
          trino.heap | lots | 'lots' is not a size such as 512m or 2g
          trino.heap | 64m | '64m' is less than 512m
          trino.port | 65536 | '65536' is not a whole number from 1 to 65535
          trino.url | trino:8080 | it is not an address such as https://example.com:8443
          trino.url | http://localhost/ui | the address may hold no path
          catalog.client.uri | http://me:pw@localhost | the address may hold no user, password or query
          kafka.client.bootstrap.servers | broker | it is not a list such as host1:9092,host2:9092
          """)
  void namesFileKeyAndCause(String key, String value, String cause) {
    assertThatThrownBy(() -> read(key + "=" + value))
        .isInstanceOf(TapelakeException.class)
        .hasMessage("Cannot use %s in %s: %s.", key, home().settingsFile(), cause);
  }

  @Test
  void watchesEachFeedByItsTypeUnlessToldOtherwise() throws IOException {
    Settings settings =
        read(
            """
            feed.drop.type=folder
            feed.drop.path=in/../spool
            feed.itch.type=moldudp64
            feed.lse.type=fix
            feed.lse.venue=xlon
            feed.oms.type=http
            feed.rare.type=http
            status.max-error-rate=0.5%
            status.feed.lse.max-silence=1h
            status.feed.rare.max-silence=off
            status.feed.rare.calendar=coin
            """);

    Duration usual = Duration.ofMinutes(5);
    assertThat(settings.limits().maxErrorRate()).isEqualTo(0.005);
    assertThat(settings.limits().feeds())
        .containsExactly(
            new WatchedFeed("drop", "folder", folder.resolve("spool"), null, null),
            new WatchedFeed("itch", "moldudp64", null, "XNAS", usual),
            new WatchedFeed("lse", "fix", null, "XLON", Duration.ofHours(1)),
            new WatchedFeed("oms", "http", null, null, usual),
            new WatchedFeed("rare", "http", null, "COIN", null));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          status.max-error-rate | 0.01 | '0.01' is not a percentage from 0% to 100%
          status.max-retention-used | 101% | '101%' is not a percentage from 0% to 100%
          status.timeout | 2h | '2h' is more than 1h
          status.feed.a.max-silence | 0s | '0s' is less than 1s
          status.feed.b.max-silence | 1m | there is no such feed among [a]
          status.feed.a.hours | 9-5 | write status.feed.NAME.max-silence or status.feed.NAME.calendar
          """)
  void aBadThresholdStopsOnlyStatusAndNeedsNoRestart(String key, String value, String cause)
      throws IOException {
    String digest = read("feed.a.type=http").digest();
    Settings settings = read("feed.a.type=http\n" + key + "=" + value);

    assertThat(settings.digest()).isEqualTo(digest);
    assertThatThrownBy(settings::limits)
        .hasMessage("Cannot use %s in %s: %s.", key, home().settingsFile(), cause);
  }

  @Test
  void refusesRepeats() {
    assertThatThrownBy(() -> read("kafka.shards=4\nkafka.shards=8"))
        .hasMessageEndingWith("it is set twice.");
    assertThatThrownBy(() -> read("kafka.port=21000\ntrino.port=21000"))
        .hasMessageStartingWith("Cannot use trino.port")
        .hasMessageEndingWith("kafka.port is 21000 too.");
  }

  @Test
  void refusesWhatIsNotAPropertiesFile() throws IOException {
    assertThatThrownBy(() -> read("#".repeat((1 << 20) + 1))).hasMessageContaining("1 MiB");
    assertThatThrownBy(() -> read("trino.java-home=C:\\users")).hasMessageContaining("backslash");

    Files.writeString(home().settingsFile(), "kafka.shards=4", StandardCharsets.UTF_16);
    assertThatThrownBy(home()::settings).hasMessageEndingWith("it is not UTF-8 text.");
  }

  @Test
  void doesNotQuoteAStrayLineOfTheSecrets() throws IOException {
    Files.writeString(home().secretsFile(), "trino.client.password=\nhunter2\n");

    assertThatThrownBy(home()::settings)
        .hasMessageContaining("secrets.properties")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void pointsAtOutsideServers() throws IOException {
    Files.writeString(home().secretsFile(), "catalog.client.credential=me:pw\n");
    Settings settings =
        read(
            """
            kafka.client.bootstrap.servers=a.invalid:9093,b.invalid:9093
            kafka.client.security.protocol=SSL
            catalog.client.uri=https://catalog.invalid/api
            trino.url=https://trino.invalid/
            trino.client.user=ada
            """);

    assertThat(settings.kafka().client())
        .isEqualTo(
            Map.of(
                "bootstrap.servers", "a.invalid:9093,b.invalid:9093", "security.protocol", "SSL"));
    assertThat(settings.catalog().properties())
        .containsAllEntriesOf(Map.of("uri", "https://catalog.invalid/api", "credential", "me:pw"))
        .doesNotContainKey("oauth2-server-uri");
    assertThat(settings.trinoUrl()).isEqualTo("jdbc:trino://trino.invalid:443/lake/surveillance");
    assertThat(settings.trinoProperties())
        .containsEntry("user", "ada")
        .containsEntry("SSL", "true");
  }

  @Test
  void theLocalTrinoFollowsAnOutsideCatalog() throws IOException {
    Settings settings =
        read("catalog.client.uri=https://catalog.invalid\ntrino.lake.fs.s3.enabled=true");

    assertThat(TrinoFiles.connector(settings))
        .containsEntry("iceberg.rest-catalog.uri", "https://catalog.invalid")
        .containsEntry("fs.s3.enabled", "true")
        .doesNotContainKeys("fs.local.enabled", "iceberg.rest-catalog.security");
  }

  @Test
  void changedRulesNeedARestart() throws IOException {
    String digest = read("").digest();
    Files.writeString(home().rulesFile(), "spoofing.size-ratio=3");

    assertThat(read("").digest()).isNotEqualTo(digest);
  }

  @Test
  void aFileIsNoHome() throws IOException {
    Path file = Files.createFile(folder.resolve("file"));

    assertThatThrownBy(() -> Home.at(file)).hasMessageEndingWith("it is not a folder.");
  }

  private Home home() {
    return Home.at(folder);
  }

  private Settings read(String text) throws IOException {
    Files.writeString(home().settingsFile(), text);
    return home().settings();
  }
}
