package io.tapelake.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * A FIX log in which two desks make wash trades. Every name of the second desk has {@link #OTHER}
 * in it, and every place that can hold a client's identifier has {@link #CLIENT}.
 */
final class TwoDeskDay {
  static final String DAY = "2026-05-12";
  static final String CASH = "SCOPE-CASH";
  static final String OTHER = "Elsewhere";
  static final String CLIENT = "Planted7Q";

  private final StringBuilder log = new StringBuilder();
  private int sequence;

  TwoDeskDay() {
    wash(CASH, "SCPA", CLIENT + "Cash");
    wash(CASH, "SCPB", CLIENT + "Cash");
    wash(OTHER, "SCP" + OTHER, CLIENT + OTHER);
    report(CASH, "SCPA", CLIENT + "Cash", "resting", "150=0|39=0|54=1|151=100|44=8");
    // The first desk's pack would take it, as it has the alert's account, symbol and time.
    report(OTHER, "SCPA", CLIENT + "Cash", "shared", "150=0|39=0|54=1|151=100|44=9");
    for (String desk : List.of(CASH, OTHER)) {
      for (String order : List.of("busted", "corrected")) {
        report(desk, "SCPC", CLIENT + desk, order, "150=F|39=2|54=1|151=0|32=100|31=10|12=2");
      }
    }
  }

  /** Makes the log longer by a bust and a correction for each desk. */
  TwoDeskDay amended() {
    for (String desk : List.of(CASH, OTHER)) {
      String fill = "|39=2|54=1|32=100|19=" + desk;
      report(desk, "SCPC", CLIENT + desk, "busted", "150=H|31=10" + fill + "SCPCbustedF");
      report(desk, "SCPC", CLIENT + desk, "corrected", "150=G|31=11" + fill + "SCPCcorrectedF");
    }

    return this;
  }

  Path write(Path folder) throws IOException {
    return Files.writeString(folder.resolve("two-desks.log"), log);
  }

  private void wash(String desk, String symbol, String account) {
    String trade = "150=F|39=2|151=0|32=100|31=10|880=" + (9_000 + sequence) + "|54=";
    report(desk, symbol, account, "buy", trade + 1);
    report(desk, symbol, account, "sell", trade + 2);
  }

  private void report(String desk, String symbol, String account, String name, String fields) {
    String order = desk + symbol + name;
    char kind = fields.charAt("150=".length());
    sequence++;
    log.append("8=FIX.4.4|9=0|35=8|49=SCOPEVENUE|56=SCOPEFIRM|34=" + sequence)
        .append("|52=20260512-15:00:00.%1$03d|60=20260512-15:00:00.%1$03d".formatted(sequence))
        .append("|11=%s%s|37=%s|17=%s%s|%s".formatted(CLIENT, order, order, order, kind, fields))
        .append("|55=%s|38=100|40=2|15=USD|100=XSCP|1=%s|109=%s".formatted(symbol, account, CLIENT))
        .append("|453=2|448=%1$s|447=D|452=76|448=%1$sTrader|447=D|452=11".formatted(desk))
        .append("|58=For %1$s|9001=%1$s|10=000|\n".formatted(CLIENT));
  }
}
