package io.tapelake.cli;

import static io.tapelake.cli.SharedStack.run;
import static io.tapelake.cli.SharedStack.sql;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.testing.SharedData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The real AAPL excerpt, under a day and a venue of its own. */
@ExtendWith(SharedStack.class)
class BookCommandTest {
  private static final String DAY = "2019-02-07";
  private static final String ROWS =
      " FROM market_data WHERE trading_date = DATE '" + DAY + "' AND venue = 'XBOK'";
  private static final String LATE = DAY + "T15:59:00-05:00";

  private static List<String> times;

  @BeforeAll
  static void load(@TempDir Path folder) throws IOException {
    // A file's start is remembered, and another test loads this one. The last byte of a tracking
    // number tells the two apart.
    byte[] bytes = Files.readAllBytes(SharedData.file("itch/aapl-20200130.itch"));
    bytes[6]++;
    Path file = Files.write(folder.resolve("book.itch"), bytes);
    // The firm owns the order that is the best bid at the end.
    String report =
        "35=8|49=BOOKVENUE|56=BOOKFIRM|34=1|52=20190207-12:59:01|37=4072853|11=B1|17=BE1|150=0|"
            + "39=0|1==SUM|55=AAPL|54=1|38=25|44=320.14|151=25|14=0|60=20190207-12:59:01|";
    String head = "8=FIX.4.4|9=" + report.length() + "|" + report;
    int checksum = head.replace('|', '\u0001').chars().sum() % 256;
    Path log =
        Files.writeString(
            folder.resolve("book.fix"), "%s10=%03d|".formatted(head, checksum) + "\n");
    run("ingest", file, log, "--date", DAY, "--venue", "XBOK").lines();
    times =
        sql("SELECT ts_ns" + ROWS + " AND sequence IN (1001, 10000) ORDER BY sequence").stream()
            .map(ns -> Instant.ofEpochSecond(0, Long.parseLong(ns)).toString())
            .toList();
  }

  @Test
  void givesBothPublishedBooks() throws IOException {
    Run early = run("book", "AAPL", "--at", times.get(0), "--sequence", 1001, "--depth", 0);
    assertThat(early.lines())
        .map(line -> line.substring(0, line.lastIndexOf(',')))
        .containsExactlyInAnyOrderElementsOf(published(1001));

    Run last = run("book", "AAPL", "--at", times.get(1), "--depth", 0);
    assertThat(last.lines()).isEqualTo(published(10_000));
    assertThat(last.err()).isEmpty();

    Run late = run("book", "AAPL", "--at", LATE, "--venue", "XBOK", "--depth", 1);
    assertThat(late.lines())
        .map(line -> line.split(",", -1)[1])
        .containsExactly("price", "320.14", "320.3");
    assertThat(late.err()).contains("incomplete", "XBOK.itch is stored only up to " + DAY);
  }

  @Test
  void marksTheFirmsOrders() {
    List<String> anonymous = run("book", "AAPL", "--at", LATE, "--orders", "--no-own").lines();
    assertThat(anonymous.get(0))
        .isEqualTo("side,price,quantity,priority,venue_order_id,since,since_ns");

    List<String> marked = run("book", "AAPL", "--at", LATE, "--orders", "--depth", 1).lines();
    assertThat(marked.get(1)).startsWith(anonymous.get(1) + ",true,").contains(",'=SUM,");
    assertThat(marked.get(2)).endsWith(",false,,,,");
    assertThat(
            run("book", "AAPL", "--at", LATE, "--own", "--as-of", Instant.now())
                .lines()
                .subList(1, 3))
        .containsExactly("BUY,320.14,25,1,25,1", "BUY,320.11,101,2,0,0");
  }

  @Test
  void namesWhatIsWrong() {
    assertThat(run("book", "O'NEIL", "--at", LATE).err()).contains("O'NEIL", "no rows", DAY);
    assertThat(run("book", "AAPL", "--at", LATE, "--venue", "XNAS").err()).contains("only at XBOK");
    assertThat(run("book", "AAPL", "--at", LATE, "--as-of", "2001-01-01T00:00:00Z").status())
        .isOne();
    assertThat(run("book", "AAPL", "--at", "noon").status()).isEqualTo(2);
    assertThat(run("book", "AAPL", "--at", LATE, "--depth", -1).status()).isEqualTo(2);
  }

  private static List<String> published(int messages) throws IOException {
    return Files.readAllLines(SharedData.file("itch/aapl-20200130.book-after-" + messages + ".csv"))
        .stream()
        .map(line -> line.replaceFirst("^B", "BUY").replaceFirst("^S", "SELL"))
        .map(line -> line.replace("shares", "quantity").replaceFirst("(\\.00|(?<=\\.\\d)0),", ","))
        .toList();
  }
}
