package io.tapelake.fix;

import static io.tapelake.fix.LiveRestartTest.SESSION;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.events.DecodeOptions;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import quickfix.FileStore;
import quickfix.FileStoreFactory;
import quickfix.SessionSettings;

class InboxTest {
  private final Recorder recorder =
      Recorder.start("test", new LiveDecoder(new MemoryGateway(), DecodeOptions.of("test")));
  private SessionStore store;

  @BeforeEach
  void open(@TempDir Path folder) throws IOException {
    SessionSettings settings = new SessionSettings();
    settings.setString(SESSION, "FileStorePath", folder.toString());
    FileStore file = (FileStore) new FileStoreFactory(settings).create(SESSION);
    this.store = new SessionStore(SESSION, file, recorder);
  }

  @AfterEach
  void close() throws IOException {
    recorder.finish();
    store.closeFile();
  }

  @Test
  void givesUpOnAResendOnlyWhenItMakesNoProgress() {
    assertThat(add("A", 5, 0)).isNull();
    assertThat(add("8", 1, 50)).isNull();
    assertThat(add("0", 6, 200)).as("while the engine lags").isNull();
    store.incrNextTargetMsgSeqNum();
    assertThat(add("0", 7, 230)).isNull();
    assertThat(add("0", 8, 291)).isEqualTo("message 2 was not resent in 60 s");
    assertThat(add("A", 9, 300)).isNull();
  }

  @Test
  void neverPassesANumberThatHasNotArrived() {
    add("8", 2, 0);
    store.incrNextTargetMsgSeqNum();

    assertThat(store.getNextTargetMsgSeqNum()).isEqualTo(1);
  }

  @Test
  void holdsOnlySoMuchBehindAGap() {
    byte[] large = new byte[MessageParser.MAX_BYTES];
    String trouble = null;
    int sequence = 1;
    while (trouble == null && ++sequence < 1000) {
      Arrival arrival = new Arrival(large, 0, sequence, true, false, null);
      trouble = store.inbox().add(arrival, new Header("8", "BROKER", "FIRM", sequence, false, 0));
    }

    assertThat(trouble).isEqualTo("over 134217728 bytes came while a resend was awaited");
    assertThat(sequence).isEqualTo(257);
  }

  private String add(String type, int sequence, int second) {
    byte[] bytes = ScriptedBroker.message(type, sequence, "").getBytes(UTF_8);
    Arrival arrival = new Arrival(bytes, second * Values.SECOND, sequence, true, false, null);
    return store.inbox().add(arrival, new Header(type, "BROKER", "FIRM", sequence, false, 0));
  }
}
