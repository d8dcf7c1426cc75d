package io.tapelake.queries.book;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.events.Column;
import io.tapelake.tables.RowRemoval;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BookCheckpointsTest {
  private static final Instrument A = new Instrument("XONE", "A");

  private final RandomFeed feed = new RandomFeed(new Random(7), "XONE", 3, 100);
  private BookLake lake;

  @BeforeEach
  void open(@TempDir Path folder) {
    this.lake = new BookLake(folder, BookLake.TINY);
  }

  @AfterEach
  void close() {
    lake.close();
  }

  @Test
  void continuesALiveDayThroughRewritesAndGoesWithItsRows() {
    assertThat(lake.checkpoint()).isEmpty();
    lake.append("feed", feed.pieces.get(0));
    assertThat(lake.checkpoint()).singleElement().asString().startsWith("made");
    lake.append("feed", feed.pieces.get(1));
    lake.checkpoint();
    lake.append("feed", feed.pieces.get(2));
    assertThat(lake.compact(Instant.EPOCH, "market_data")).containsExactly("pack market_data");
    assertThat(start().books()).hasSize(1);
    assertThat(lake.checkpoint())
        .singleElement()
        .asString()
        .matches("added .* from 1?\\d\\d events");
    assertThat(lake.compact(Instant.EPOCH, BookCheckpoints.TABLE)).hasSize(1);
    lake.expire();
    assertThat(lake.checkpoint()).isEmpty();
    assertThat(start().fromNs()).isGreaterThan(feed.pieces.get(2).get(50).number(Column.TS_NS));

    lake.remove(row -> true);
    assertThat(lake.checkpoint()).containsExactly("removed the checkpoints");
    assertThat(checkpoints().newScan().planFiles()).isEmpty();
  }

  @Test
  void doesWithoutCheckpointsThatAreCutOrLost() throws IOException {
    lake.append("feed", feed.tape.events);
    lake.checkpoint();
    new RowRemoval(
            checkpoints(),
            Expressions.alwaysTrue(),
            List.of("symbol"),
            row -> "A".equals(row.getField("symbol")))
        .commit(Map.of());
    expectRightBook(lake.books);
    assertThat(lake.checkpoint()).singleElement().asString().startsWith("made");

    try (CloseableIterable<FileScanTask> files = checkpoints().newScan().planFiles()) {
      files.forEach(file -> checkpoints().io().deleteFile(file.file().location()));
    }

    expectRightBook(lake.books);
    expectRightBook(new Books(lake.lake));
  }

  private void expectRightBook(Books books) {
    assertThat(books.current().book(A, feed.lastNs).book().byArrival())
        .isEqualTo(RandomFeed.model(feed.tape.events, A, feed.lastNs));
  }

  private Shortcuts.Start start() {
    return lake.books.current().day(feed.tape.day).start("XONE", "A", feed.lastNs);
  }

  private Table checkpoints() {
    return CheckpointTable.load(lake.lake).orElseThrow();
  }
}
