package io.tapelake.ingest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapelake.events.DecodeOptions;
import io.tapelake.testing.SharedData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FormatsTest {
  private static final String MOLD = "itch/pcap/nasdaq-wire/Multiple.Packets.pcap";

  @ParameterizedTest
  @CsvSource({MOLD + ", , 39", MOLD + ", itch, 39", "ouch/nasdaq-5.0/CanceledMessage.pcap, , 1"})
  void aCaptureIsReadAsOne(String name, String protocol, long events) {
    FeedFile file = file(name, protocol);
    file.check();

    Outcome outcome = file.decode((channel, event) -> {}, new LoadListener() {});
    assertThat(outcome.counts().events()).isEqualTo(events);
  }

  @Test
  void aCaptureOfAnotherProtocolIsRefusedBeforeItIsLoaded() {
    assertThatThrownBy(file(MOLD, "fix")::check).hasMessageContaining("only ITCH and OUCH");
    assertThatThrownBy(file("ouch/japannext/EnterOrderMessage.pcap", null)::check)
        .hasMessageContaining("message of 48 bytes is not Nasdaq's");
  }

  private static FeedFile file(String name, String protocol) {
    return new FeedFile(SharedData.file(name), DecodeOptions.of("a.pcap").withProtocol(protocol));
  }
}
