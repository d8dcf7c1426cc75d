package io.tapelake.reconciliation;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapelake.events.EventTable;
import io.tapelake.testing.TestBroker;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a stack of its own, on a broker that the class shares. */
abstract class StackTest {
  static final LocalDate DAY = LocalDate.of(2026, 3, 2);

  private static TestBroker broker;

  @TempDir Path folder;
  TestStack stack;

  @BeforeAll
  static void startBroker(@TempDir Path logs) throws Exception {
    broker = new TestBroker(logs);
  }

  @AfterAll
  static void stopBroker() {
    broker.close();
  }

  @BeforeEach
  void startStack() throws IOException {
    this.stack = new TestStack(broker, folder);
  }

  @AfterEach
  void stopStack() {
    stack.close();
  }

  static String order(int sequence, String more) {
    return "35=D|49=F|56=B|34=%d|52=20260302-15:00:00|11=C%d|55=IBM|54=1|38=9|44=10%s"
        .formatted(sequence, sequence, more);
  }

  /** The fill of order {@code number}, as the broker reports it to a target. */
  static String fill(String target, int sequence, int number) {
    return "35=8|49=B|56=%s|34=%d|52=20260302-15:00:01|11=C%d|37=V%d|17=E%d|150=F|39=2|55=IBM|54=1|32=9|31=10.5|14=9|151=0|30=XNYS"
        .formatted(target, sequence, number, number, number);
  }

  Tampering tamper(EventTable table) {
    return new Tampering(stack, table);
  }

  /** A file of ITCH orders, whose references are their numbers of shares. */
  Path itch(String name, IntStream references) throws IOException {
    int[] all = references.toArray();
    ByteBuffer bytes = ByteBuffer.allocate(38 * all.length);
    for (int reference : all) {
      bytes.putShort((short) 36).put((byte) 'A').putShort((short) 1).putShort((short) 0);
      bytes.putShort((short) 8000).putInt(reference).putLong(reference).put((byte) 'B');
      bytes.putInt(reference).put("IBM     ".getBytes(UTF_8)).putInt(100_000);
    }

    return Files.write(folder.resolve(name + "-20260302.itch"), bytes.array());
  }
}
