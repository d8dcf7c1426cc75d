package io.tapelake.cli;

import static io.tapelake.cli.SharedStack.run;
import static io.tapelake.cli.SharedStack.sql;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A wash trade on each of two desks and on none, with a mark in whatever must be kept apart. */
final class TwoDesks {
  static final String DAY = "2024-09-17";
  static final String OURS = "Cash'n Carry";

  /** In every client identifier, and in all free text. */
  static final String CLIENT = "Zq9";

  /** In the trader's name on the other desk, and on none. */
  static final String OTHER = "Fx7";

  static final String OTHER_SIZE = "777123";

  private final StringBuilder log = new StringBuilder();
  private int sequence;

  private TwoDesks() {}

  static void load(Path folder) throws IOException {
    TwoDesks day = new TwoDesks();
    day.wash(1, OURS, "Ours", "100");
    day.wash(2, OTHER + "Desk", OTHER + "Trader", OTHER_SIZE);
    day.wash(3, null, OTHER + "Deskless", OTHER_SIZE);
    day.log.append("8=FIX.4.4|9=0|35=8|49=Zq9Firm|56=DESKS|34=99|52=20240917-15:00:00|1=Zq9Cut\n");
    day.report("11=Zq9Last|150=0|39=0|54=1|38=1");
    Path accounts =
        Files.writeString(
            folder.resolve("Zq9.csv"),
            "account,owner,desk\nZq9Acct1,Zq9Owner1,%s\nZq9Acct2,Zq9Owner2,%sDesk\n"
                .formatted(OURS, OTHER));
    run("reference", "load", "accounts", accounts).lines();
    run("ingest", Files.writeString(folder.resolve("Zq9.log"), day.log)).lines();
    run("surveil", "--date", DAY).lines();
    String alerts =
        "SELECT alert_id FROM current_alerts WHERE trading_date = DATE '%s' AND desk > ''";
    for (String alert : sql(alerts.formatted(DAY))) {
      run("case", "open", alert);
    }
  }

  private void wash(int party, String desk, String trader, String size) {
    for (int side = 1; side <= 2; side++) {
      String order =
          "11=Zq9Order%d%d|37=V%d%d|54=%d|38=%s|44=10|1=Zq9Acct%d|58=Call Zq9|9001=Zq9Tag|12=1.5|"
                  .formatted(party, side, party, side, side, size, party)
              + "453=%d|448=Zq9Client|447=D|452=3|448=%s|447=D|452=11"
                  .formatted(desk == null ? 2 : 3, trader)
              + (desk == null ? "" : "|448=" + desk + "|447=D|452=76");
      report("150=0|39=0|151=" + size + "|14=0|" + order);
      report("150=F|39=2|151=0|14=%s|32=%s|31=10|880=M%d|%s".formatted(size, size, party, order));
    }
  }

  private void report(String fields) {
    sequence++;
    String time = "20240917-15:00:00.%03d".formatted(sequence);
    log.append(
        "8=FIX.4.4|9=0|35=8|49=Zq9Firm|56=DESKS|34=%d|52=%s|60=%s|17=DESKS%d|55=DESKS|100=DSKS|40=2|%s|10=000|\n"
            .formatted(sequence, time, time, sequence, fields));
  }
}
