package io.tapelake.ingest;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapelake.events.TapelakeException;
import io.tapelake.events.live.FeedSettings;
import io.tapelake.events.live.Gateway;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DropFolderTest {
  private static final String HEARTBEAT = "8=FIX.4.4|9=0|35=0|49=A|56=B|34=1|10=000|\n";

  private final List<String> loads = new ArrayList<>();
  private final List<String> log = new ArrayList<>();
  private final Gateway gateway = new Supervisor("f", null, null, log::add, Duration.ZERO);
  @TempDir Path folder;
  private DropFolder watcher;
  private boolean kafkaIsAway;

  @BeforeEach
  void watch() {
    this.watcher =
        new DropFolder(
            new FeedSettings(
                "f",
                Map.of("path", ".", "pattern", "*.{log,txt,part}"),
                folder.resolve("tapelake.properties")),
            (file, listener) -> {
              if (kafkaIsAway) {
                throw new TapelakeException("Kafka is away.");
              }

              loads.add(file.path().getFileName().toString());
              return file.decode((channel, event) -> {}, listener);
            });
  }

  @Test
  void loadsSettledFilesOldestFirstAndAgainWhenTheyGrow() throws IOException {
    Files.setLastModifiedTime(append("a.log", HEARTBEAT), FileTime.fromMillis(2000));
    Files.setLastModifiedTime(append("b.log", HEARTBEAT), FileTime.fromMillis(1000));
    append("c.log.part", HEARTBEAT);
    append(".hidden", HEARTBEAT);

    look(1);
    assertThat(loads).isEmpty();
    look(3);
    append("b.log", HEARTBEAT);
    look(3);

    assertThat(loads).containsExactly("b.log", "a.log", "b.log");
  }

  @Test
  void aLogThatNeverSettlesIsStillLoaded() throws IOException {
    for (int i = 0; i < 40; i++) {
      append("busy.log", HEARTBEAT);
      look(1);
    }

    assertThat(loads).containsExactly("busy.log");
  }

  @Test
  void aLogIsFollowedToARotatedNameOutsideThePattern() throws IOException {
    append("other.1", HEARTBEAT);
    append("a.log", HEARTBEAT);
    look(2);
    Files.move(append("a.log", HEARTBEAT), folder.resolve("a.log.1"));
    look(3);

    assertThat(loads).containsExactly("a.log", "a.log.1");
    assertThat(log).noneMatch(line -> line.contains("moved away"));
  }

  @Test
  void aLogThatLeavesBeforeItIsReadIsReported() throws IOException {
    Path read = append("read.log", HEARTBEAT);
    look(2);
    Path unread = append("unread.log", HEARTBEAT);
    look(1);
    Files.delete(read);
    Files.delete(unread);
    look(2);

    assertThat(log)
        .filteredOn(line -> line.contains("moved away"))
        .singleElement()
        .asString()
        .contains("unread.log");
  }

  @Test
  void aBadFileIsReportedOnceAndHoldsUpNoOther() throws IOException {
    append("a.txt", "a note");
    append("b.log", HEARTBEAT);

    look(4);

    assertThat(loads).containsExactlyInAnyOrder("a.txt", "b.log");
    assertThat(log).filteredOn(line -> line.contains("a.txt: it is in none of")).hasSize(1);
  }

  @Test
  void aFileIsTriedAgainAfterAFaultThatIsNotItsOwn() throws IOException {
    append("a.log", HEARTBEAT);
    this.kafkaIsAway = true;
    assertThatThrownBy(() -> look(2)).hasMessage("Kafka is away.");

    this.kafkaIsAway = false;
    look(1);

    assertThat(loads).containsExactly("a.log");
  }

  private Path append(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text, CREATE, APPEND);
  }

  private void look(int times) throws IOException {
    for (int i = 0; i < times; i++) {
      watcher.look(gateway);
    }
  }
}
