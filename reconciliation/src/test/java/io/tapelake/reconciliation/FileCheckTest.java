package io.tapelake.reconciliation;

import static io.tapelake.reconciliation.Tampering.where;
import static io.tapelake.reconciliation.TestStack.sentences;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.events.EventTable;
import io.tapelake.reference.CsvOptions;
import io.tapelake.reference.ReferenceFile;
import io.tapelake.reference.ReferenceKind;
import io.tapelake.reference.ReferenceLoader;
import io.tapelake.testing.SharedData;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FileCheckTest extends StackTest {
  @Test
  void aLogPassesWhateverPartsAndOrderItWasLoadedIn() throws IOException {
    Path whole = SharedData.file("fix/broker-acceptance.log");
    assertThat(sentences(stack.check(whole)))
        .isNotEmpty()
        .allMatch(text -> text.endsWith("Nothing has been loaded under this channel and day."));

    List<String> lines = Files.readAllLines(whole, StandardCharsets.ISO_8859_1);
    stack.load(Files.write(folder.resolve("end.log"), lines.subList(151, lines.size())));
    assertThat(stack.check(whole).absent()).isPositive();

    try (ReferenceLoader loader = new ReferenceLoader(stack.catalog)) {
      Path csv = Files.writeString(folder.resolve("instruments.csv"), "symbol,alias\nMETA,FB");
      loader.load(ReferenceFile.read(ReferenceKind.INSTRUMENTS, csv, CsvOptions.DETECT));
    }

    stack.load(Files.write(folder.resolve("start.log"), lines.subList(0, 200)));
    FileReport report = stack.check(whole);
    assertThat(sentences(report)).isEmpty();
    assertThat(report.expected())
        .isEqualTo(stack.check().days().stream().mapToLong(ChannelDay::rows).sum());
  }

  @Test
  void aGrownFileAndDeletedRowsAreNamedThoughTheChannelRemembersThem() throws IOException {
    Path file = itch("day", IntStream.rangeClosed(1, 3000));
    stack.load(file);
    assertThat(sentences(stack.check(file))).isEmpty();

    tamper(EventTable.MARKET_DATA).delete(where("sequence", 1024L));
    itch("day", IntStream.rangeClosed(1, 3005));
    assertThat(sentences(stack.check(file)))
        .containsExactly(
            "Channel XNAS.itch on 2026-03-02: the lake lacks 6 of the 3005 rows of "
                + file
                + ": messages 1024, 3001 to 3005.");

    stack.publish(file);
    assertThat(sentences(stack.check(file))).hasSize(2).anyMatch(s -> s.contains("are in Kafka"));
    stack.archive(EventTable.values());
    assertThat(sentences(stack.check(file))).singleElement().asString().endsWith("message 1024.");
  }

  @Test
  void aFileThatWentToABranchPassesAndAnUnloadedVariantDoesNot() throws IOException {
    Path extract = itch("extract", IntStream.of(1, 2, 5, 6));
    Path whole = itch("whole", IntStream.rangeClosed(1, 7));
    stack.load(extract);
    assertThat(sentences(stack.check(whole))).singleElement().asString().contains("3 to 7");

    stack.load(whole);
    assertThat(sentences(stack.check(whole))).isEmpty();
    assertThat(sentences(stack.check(extract))).isEmpty();
    assertThat(stack.check().days())
        .map(day -> day.channel() + " " + day.verdict())
        .containsExactly("XNAS.itch OK", "XNAS.itch#2 OK");
  }

  @Test
  void aResendStandsForItsOriginalAndNothingElseDoes() throws IOException {
    Path original = stack.log("a.log", fill("F", 1, 1), "49=B|56=F|34=2|52=20260302-15:00:01");
    stack.load(original);
    String resend = fill("F", 1, 1).replace("|11=", "|43=Y|122=20260302-15:00:01|11=");
    assertThat(sentences(stack.check(stack.log("b.log", resend)))).isEmpty();
    Path respelt = folder.resolve("c.log");
    Files.writeString(
        respelt, "in: 8=FIX.4.4;9=7;" + fill("F", 1, 1).replace('|', ';') + ";10=123;");
    assertThat(sentences(stack.check(respelt))).isEmpty();
    assertThat(stack.check(stack.log("d.log", fill("F", 1, 1).replace("10.5", "10.6"))).absent())
        .isEqualTo(1);
    assertThat(stack.check(stack.log("e.log", resend.replace("10.5", "10.6"))).absent())
        .isEqualTo(1);

    tamper(EventTable.ORDERS).update(row -> true, "order_id", "other");
    assertThat(sentences(stack.check(original))).singleElement().asString().contains("changed");
    tamper(EventTable.DEAD_LETTERS).delete(row -> true);
    assertThat(sentences(stack.check(original))).anyMatch(s -> s.endsWith("a.log: message 2."));
  }

  @Test
  void capturesPass() throws IOException {
    Path[] captures;
    try (Stream<Path> ouch = Files.list(SharedData.file("ouch/nasdaq-5.0"))) {
      captures =
          Stream.concat(
                  ouch.sorted(),
                  Stream.of(SharedData.file("itch/pcap/nasdaq-wire/Multiple.Packets.pcap")))
              .toArray(Path[]::new);
    }

    assertThat(stack.check(captures[0]).absent()).isEqualTo(1);
    stack.load(captures);
    for (Path capture : captures) {
      assertThat(sentences(stack.check(capture))).isEmpty();
    }
  }
}
