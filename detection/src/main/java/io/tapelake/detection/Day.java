package io.tapelake.detection;

import io.tapelake.events.Column;
import io.tapelake.events.Event;
import java.time.LocalDate;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** All that the rules know of one symbol on one trading date. None of it reaches the next. */
final class Day implements Stored {
  private static final long SWEEP_NS = Times.MINUTE;
  private static final long MATCH_NS = Times.SECOND;
  private static final int MAX_UNMATCHED = 256;

  final String symbol;
  final Context context;
  final Parameters parameters;
  final Market market = new Market();
  final Map<String, Owner> owners = new LinkedHashMap<>();
  final Fills fills = new Fills();
  final Episodes episodes = new Episodes();
  final List<Detector> detectors;
  private final Map<String, Party> parties = new LinkedHashMap<>();
  private final Deque<Fill> unmatched = new ArrayDeque<>();

  /** In days since 1970. */
  long date;

  Terms terms = new Terms();
  long nowNs;
  long closeNs = Times.NEVER;
  private boolean askedForClose;
  private boolean opened;
  private long dueNs = Times.NEVER;
  private long sweepNs = Times.NEVER;

  Day(String symbol, Context context) {
    this.symbol = symbol;
    this.context = context;
    this.parameters = context.thresholds.of(symbol);
    this.detectors =
        List.of(
            new Spoofing(this),
            new WashTrades(this),
            new PrearrangedTrades(this),
            new MarkingTheClose(this),
            new AuctionWithdrawals(this),
            new QuoteStuffing(this),
            new MomentumIgnition(this),
            new FrontRunning(this),
            new CancelBursts(this),
            new OrderToTrade(this));
  }

  void begin(long epochDay) {
    date = epochDay;
    terms = Terms.of(context.reference.instrument(symbol, LocalDate.ofEpochDay(date)), parameters);
  }

  /** When the date has ended in every time zone. */
  long endNs() {
    return (date + 1) * Times.DAY + 12 * Times.HOUR;
  }

  long dueNs() {
    return dueNs;
  }

  /** Wakes every detector once all events up to this time have been taken. */
  void wake(long timeNs) {
    dueNs = Math.min(dueNs, Math.max(timeNs, nowNs));
  }

  /** Moves on to an event's time. */
  void reach(long timeNs) {
    nowNs = timeNs;
    if (sweepNs == Times.NEVER) {
      sweepNs = timeNs + SWEEP_NS;
      wake(sweepNs);
    }
  }

  void fire() {
    nowNs = dueNs;
    dueNs = Times.NEVER;
    detectors.forEach(Detector::wake);
    if (sweepNs <= nowNs) {
      long memoryNs = memoryNs();
      market.forget(nowNs, memoryNs);
      int held = market.size();
      for (Owner owner : owners.values()) {
        owner.forget(nowNs, memoryNs);
        held += owner.size();
      }

      unmatched.removeIf(fill -> fill.tsNs() < nowNs - MATCH_NS);
      sweepNs = held == 0 ? Times.NEVER : nowNs + SWEEP_NS;
    }

    wake(sweepNs);
  }

  void marketData(Event event) {
    String type = Rows.text(event, Column.EVENT_TYPE);
    market.apply(event, type, nowNs, terms.currency(event.string(Column.CURRENCY)));
    if (type.equals("CROSS")) {
      switch (Rows.text(event, Column.CROSS_TYPE)) {
        case "OPENING" -> auction(Order.Kind.AT_OPEN);
        case "CLOSING" -> auction(Order.Kind.AT_CLOSE);
        default -> {}
      }
    }
  }

  /** Learns the close from the first venue that the firm uses. */
  void askForClose(@Nullable String venue) {
    if (!askedForClose) {
      askedForClose = true;
      closeNs =
          context.reference.closeNs(symbol, venue, LocalDate.ofEpochDay(date)).orElse(closeNs);
      wake(closeNs);
    }
  }

  /** Takes a fill, and takes it again if a later copy gives it an account. */
  void filled(Fill fill) {
    if (!fill.onTape) {
      fill.onTape = true;
      pair(fill);
      market.filled(fill, fill.other == null);
    }

    if (fill.order.party.owner != null) {
      fill.order.party.owner.filled(fill);
    }

    if (fill.auction) {
      auction(fill.order.kind);
    }

    for (Detector detector : detectors) {
      detector.filled(fill);
      if (fill.other != null) {
        detector.matched(fill.other, fill);
      }
    }
  }

  Party party(@Nullable String account) {
    Party party = parties.get(Objects.requireNonNullElse(account, ""));
    if (party != null) {
      return party;
    }

    party = new Party();
    parties.put(Objects.requireNonNullElse(account, ""), party);
    if (account != null) {
      Reference.Account known = context.reference.account(account, LocalDate.ofEpochDay(date));
      party.account = account;
      party.type = known == null ? Reference.AccountType.UNKNOWN : known.type();
      party.desk = known == null ? null : known.desk();
      if (party.type != Reference.AccountType.OMNIBUS) {
        String name = known == null || known.owner() == null ? account : known.owner();
        party.owner = owners.computeIfAbsent(name, key -> new Owner());
        party.owner.name = name;
      }
    }

    return party;
  }

  /** Starts to describe an occurrence. */
  Finding finding(Rule rule, Owner owner) {
    return new Finding(rule, owner.name, parameters);
  }

  void raise(Finding finding) {
    if (parameters.of(Parameter.enabling(finding.rule)) != 0) {
      terms.describe(finding.reference);
      finding.reference.put("market_data", Boolean.toString(market.hasBook()));
      finding.notePrice("mid_before", market.mids.before(finding.startNs));
      finding.notePrice("mid_at_end", market.mids.before(finding.endNs));
      finding.notePrice("mid_after", market.mids.latest());
      episodes.raise(finding, this);
    }
  }

  int size() {
    return market.size()
        + unmatched.size()
        + owners.values().stream().mapToInt(Owner::size).sum()
        + detectors.stream().mapToInt(Detector::size).sum();
  }

  @Override
  public void transfer(Archive archive) {
    date = archive.number(date);
    terms.transfer(archive);
    nowNs = archive.number(nowNs);
    closeNs = archive.number(closeNs);
    askedForClose = archive.flag(askedForClose);
    opened = archive.flag(opened);
    dueNs = archive.number(dueNs);
    sweepNs = archive.number(sweepNs);
    market.transfer(archive);
    archive.all(owners, Owner::new);
    archive.all(parties, Party::new);
    archive.all(unmatched, Fill::new);
    fills.transfer(archive);
    episodes.transfer(archive);
    detectors.forEach(detector -> detector.transfer(archive));
  }

  private void pair(Fill fill) {
    while (unmatched.size() > MAX_UNMATCHED
        || (!unmatched.isEmpty() && unmatched.element().tsNs() < nowNs - MATCH_NS)) {
      unmatched.remove();
    }

    for (Iterator<Fill> candidates = unmatched.iterator(); candidates.hasNext(); ) {
      Fill candidate = candidates.next();
      if (areSides(candidate, fill)) {
        fill.other = candidate;
        candidate.other = fill;
        candidates.remove();
        return;
      }
    }

    if (!fill.auction) {
      unmatched.add(fill);
    }
  }

  private long memoryNs() {
    return 2 * Times.MINUTE
        + Math.max(
            parameters.nanos(Parameter.CLOSE_LONG_WINDOW),
            parameters.nanos(Parameter.FRONT_LOOK_BACK));
  }

  private void auction(Order.Kind kind) {
    if (kind == Order.Kind.AT_OPEN && !opened) {
      opened = true;
      detectors.forEach(Detector::opened);
    } else if (kind == Order.Kind.AT_CLOSE && closeNs > nowNs) {
      // Also where the calendar lacks a half day.
      closeNs = nowNs;
      wake(closeNs);
    }
  }

  private static boolean areSides(Fill a, Fill b) {
    if (a.side() == b.side()
        || b.auction
        || a.price != b.price
        || a.quantity != b.quantity
        || Rows.differ(a.venue, b.venue)) {
      return false;
    }

    return (a.matchId != null && b.matchId != null)
        ? a.matchId.equals(b.matchId)
        : (a.tsNs() == b.tsNs() && !(a.aggressive && b.aggressive));
  }
}
