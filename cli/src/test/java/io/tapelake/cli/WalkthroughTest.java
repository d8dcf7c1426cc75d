package io.tapelake.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.testing.SharedData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Runs the commands of docs/walkthrough.md, and looks for the output that it shows. */
@ExtendWith(SharedStack.class)
@Timeout(300)
class WalkthroughTest {
  private static final Pattern BLOCK = Pattern.compile("(?s)```(sh|text)\n(.*?)```");
  private static final Pattern WORD = Pattern.compile("\"([^\"]*)\"|(\\S+)");
  private static final Pattern CASE_ID = Pattern.compile("CASE-\\d+");

  @TempDir Path folder;

  private final Set<String> commands = new HashSet<>();

  // Other tests may have opened cases on this stack.
  private String caseId = "CASE-1";

  @Test
  void goesFromAnAlertToAVerifiedPack() throws IOException {
    Matcher block =
        BLOCK.matcher(Files.readString(SharedData.checkout().resolve("docs/walkthrough.md")));
    String output = "";
    while (block.find()) {
      List<String> lines = block.group(2).lines().toList();
      if (block.group(1).equals("sh")) {
        output = lines.stream().map(this::run).collect(Collectors.joining()).replaceAll(" +", " ");
      } else {
        assertThat(output).containsSubsequence(lines);
      }
    }

    assertThat(commands).contains("demo", "alerts", "book", "query", "case", "evidence");
    assertThat(output).doesNotContain("DIFFERENT").contains("case.jsonl OK 2 rows");
  }

  private String run(String line) {
    List<String> words =
        WORD.matcher(line.replace("CASE-1", caseId))
            .results()
            .map(word -> word.group(word.group(1) == null ? 2 : 1))
            .map(word -> word.endsWith(".zip") ? folder.resolve(word).toString() : word)
            .collect(Collectors.toCollection(ArrayList::new));
    assertThat(words.set(0, "--home=" + SharedStack.home())).isEqualTo("./tapelake");
    commands.add(words.get(1));

    Run run = Run.of(words.toArray());
    assertThat(run.status()).as("%s%n%s%s", line, run.out(), run.err()).isZero();
    if (line.contains("case open")) {
      caseId = CASE_ID.matcher(run.out()).results().findFirst().orElseThrow().group();
    }

    return run.out();
  }
}
