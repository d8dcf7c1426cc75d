package io.tapelake.trino;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AuditRefusalsTest {
  @TempDir private Path folder;
  private Instant now = Instant.parse("2026-03-02T09:30:00Z");

  @Test
  void countsWhatItLeavesOut() throws IOException {
    AuditRefusals refusals = new AuditRefusals(folder, () -> now);
    for (int i = 0; i < 65; i++) {
      refusals.signIn("stranger", "The password is wrong");
    }

    this.now = now.plusSeconds(60);
    refusals.signIn("a\"b\n", "Later");

    assertThat(events())
        .hasSize(61)
        .filteredOn(event -> event.contains("Later"))
        .singleElement()
        .asString()
        .contains("\"person\":\"a\\\"b\\u000a\"", "\"omitted\":\"5\"");
  }

  @Test
  void theListenerDoesNotStartWithoutAFolderToWriteTo() throws IOException {
    Path file = Files.createFile(folder.resolve("file"));

    assertThatThrownBy(() -> AuditListenerFactory.create().create(Map.of("spool", "a")))
        .hasMessageContaining("the one property audit.spool");
    assertThatThrownBy(
            () -> AuditListenerFactory.create().create(Map.of("audit.spool", file.toString())))
        .hasMessageStartingWith("Cannot record an audit event in " + file);
  }

  private List<String> events() throws IOException {
    List<String> events = new ArrayList<>();
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.toList()) {
        events.add(Files.readString(file));
      }
    }

    return events;
  }
}
