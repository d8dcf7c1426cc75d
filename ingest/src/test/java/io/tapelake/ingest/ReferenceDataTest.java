package io.tapelake.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.catalog.CatalogServer;
import io.tapelake.catalog.CatalogSettings;
import io.tapelake.events.Column;
import io.tapelake.events.DecodeOptions;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.events.kafka.TopicReader;
import io.tapelake.events.kafka.Topics;
import io.tapelake.reference.CsvOptions;
import io.tapelake.reference.ReferenceFile;
import io.tapelake.reference.ReferenceKind;
import io.tapelake.reference.ReferenceLoader;
import io.tapelake.testing.TestBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReferenceDataTest {
  @TempDir Path folder;

  @Test
  void anOrderThatSpansFilesTakesNoReferenceDataForItsOwn() throws Exception {
    try (TestBroker broker = new TestBroker(Files.createDirectory(folder.resolve("kafka")));
        CatalogServer server = CatalogServer.start(folder.resolve("lake"), 0, Map.of("id", "s"))) {
      KafkaSettings kafka =
          new KafkaSettings(Map.of("bootstrap.servers", broker.address()), "t", 1);
      Topics.create(kafka, Duration.ofDays(1));
      CatalogSettings catalog = server.settings("id");
      load(catalog, ReferenceKind.INSTRUMENTS, "symbol,alias\nMETA,FB\nMETV,META");
      load(catalog, ReferenceKind.ACCOUNTS, "account,trader,desk\nA,ann,cash");
      load(catalog, ReferenceKind.ACCOUNTS, "account,trader,desk,from\nA,ann,rates,2021-03-02");

      try (Loader loader = new Loader(kafka, catalog, Duration.ZERO)) {
        publish(loader, "35=D|49=F|56=B|52=20210301-15:00:00|1=A|55=FB|54=1|38=9|59=1");
        publish(loader, "35=8|49=B|56=F|52=20210302-15:00:00|57=eve|37=V|17=E|150=F|32=9|31=1");
      }

      List<Event> rows = new ArrayList<>();
      TopicReader.read(kafka, EventTable.ORDERS, unused -> 0, batch -> rows.addAll(batch.events()));
      rows.sort(Comparator.comparingLong(row -> row.number(Column.TS_NS)));
      assertThat(rows).map(row -> row.string(Column.SYMBOL)).containsExactly("META", "META");
      assertThat(rows).map(row -> row.string(Column.TRADER)).containsExactly("ann", "eve");
      assertThat(rows).map(row -> row.string(Column.DESK)).containsExactly("cash", "rates");
      assertThat(rows.get(1).string(Column.ORDER_ID))
          .isEqualTo(rows.get(0).string(Column.ORDER_ID));
    }
  }

  private void load(CatalogSettings catalog, ReferenceKind kind, String csv) throws IOException {
    try (ReferenceLoader loader = new ReferenceLoader(catalog)) {
      Path file = Files.writeString(folder.resolve("reference.csv"), csv);
      loader.load(ReferenceFile.read(kind, file, CsvOptions.DETECT));
    }
  }

  private void publish(Loader loader, String fields) throws IOException {
    Path log =
        Files.writeString(
            folder.resolve("fix.log"), "8=FIX.4.4|9=0|" + fields + "|34=1|11=C|10=000|\n");
    loader.publish(new FeedFile(log, DecodeOptions.of("fix.log")), new LoadListener() {});
  }
}
