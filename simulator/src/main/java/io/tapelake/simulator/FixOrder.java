package io.tapelake.simulator;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.SplittableRandom;

/** One limit order's requests and reports, with running totals that add up. */
final class FixOrder {
  private final FixSession session;
  private final SplittableRandom random;
  private final Terms terms;
  private Instant time;
  private int quantity;
  private long limitCents;
  private int requests = 1;
  private int reports;
  private int filled;
  private long filledCents;
  private int lastShares;
  private long lastCents;

  /** What never changes. The id is unique across days and venues. */
  record Terms(
      String id,
      String account,
      String trader,
      String symbol,
      char side,
      String venue,
      String tradeDate) {}

  FixOrder(
      FixSession session,
      SplittableRandom random,
      Terms terms,
      Instant time,
      int quantity,
      long limitCents) {
    this.session = session;
    this.random = random;
    this.terms = terms;
    this.time = time;
    this.quantity = quantity;
    this.limitCents = limitCents;
  }

  int leaves() {
    return quantity - filled;
  }

  FixOrder after(int micros) {
    this.time = time.plusNanos(1000L * micros);
    return this;
  }

  void request() {
    send("D", limit() + "100=" + terms.venue() + "|");
  }

  void acknowledge() {
    report('0', '0', leaves(), "");
  }

  void reject() {
    report('8', '8', 0, "103=3|58=Order exceeds limit|");
  }

  void replace(int moreShares, int moreCents) {
    String previous = nextRequest();
    quantity += moreShares;
    limitCents += moreShares == 0 && moreCents == 0 ? 1 : moreCents;
    send("G", previous + limit());
    report('5', openStatus(), leaves(), previous);
  }

  void cancel() {
    String previous = nextRequest();
    send("F", previous);
    report('4', '4', 0, previous);
  }

  void fill(int shares) {
    int improvement = random.nextInt(6) == 0 ? 1 : 0;
    this.lastShares = shares;
    this.lastCents = limitCents + (terms.side() == '1' ? -improvement : improvement);
    filled += shares;
    filledCents += shares * lastCents;
    report('F', leaves() == 0 ? '2' : '1', leaves(), lastFill() + "851=" + (1 + improvement) + "|");
  }

  /** Must directly follow the fill. */
  void bustLastFill() {
    filled -= lastShares;
    filledCents -= lastShares * lastCents;
    report('H', openStatus(), leaves(), "19=" + executionId() + "|" + lastFill());
  }

  private void send(String type, String fields) {
    session.fromFirm(time, type, common() + fields);
  }

  private void report(char executionType, char status, int leaves, String fields) {
    after(150 + random.nextInt(600));
    reports++;
    BigDecimal average =
        BigDecimal.valueOf(filledCents, 2)
            .divide(BigDecimal.valueOf(Math.max(filled, 1)), 4, RoundingMode.HALF_EVEN);
    String identity =
        "37=O"
            + terms.id()
            + "|17="
            + executionId()
            + "|150="
            + executionType
            + "|39="
            + status
            + "|";
    String totals =
        "151=" + leaves + "|14=" + filled + "|6=" + average + "|75=" + terms.tradeDate() + "|";
    String body = identity + common() + limit() + fields + totals;
    session.fromBroker(after(20 + random.nextInt(60)).time, "8", body);
  }

  private String common() {
    String party = "453=1|448=" + terms.trader() + "|447=D|452=11|";
    String instrument = "55=" + terms.symbol() + "|207=" + terms.venue() + "|";
    return "11="
        + clientOrderId()
        + "|"
        + party
        + "1="
        + terms.account()
        + "|"
        + instrument
        + "54="
        + terms.side()
        + "|38="
        + quantity
        + "|60="
        + FixSession.format(time)
        + "|";
  }

  private String limit() {
    return "40=2|44=" + BigDecimal.valueOf(limitCents, 2) + "|15=USD|59=0|528=A|";
  }

  private String lastFill() {
    return "32="
        + lastShares
        + "|31="
        + BigDecimal.valueOf(lastCents, 2)
        + "|30="
        + terms.venue()
        + "|";
  }

  private String nextRequest() {
    String previous = "41=" + clientOrderId() + "|";
    requests++;
    return previous;
  }

  private char openStatus() {
    return filled == 0 ? '0' : '1';
  }

  private String clientOrderId() {
    return "C" + terms.id() + "-" + requests;
  }

  private String executionId() {
    return "E" + terms.id() + "-" + reports;
  }
}
