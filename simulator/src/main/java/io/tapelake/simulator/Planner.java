package io.tapelake.simulator;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** Finds each episode a symbol, a time and owners, and gathers the truth once the day is over. */
final class Planner {
  private static final List<Scenario> SCENARIOS =
      Stream.of(
              SpoofingScenarios.ALL,
              LayeringScenarios.ALL,
              MatchedTradeScenarios.ALL,
              MarkingScenarios.ALL,
              MomentumScenarios.ALL,
              FrontRunningScenarios.ALL,
              BurstScenarios.ALL,
              RatioScenarios.ALL)
          .flatMap(List::stream)
          .toList();
  private static final int BUSY_SYMBOLS = 200;
  private static final int ATTEMPTS = 400;
  private static final long FIRST_START = Clock.time("09:45");
  private static final long LAST_END = Clock.time("15:25");
  private static final long BEFORE_OPEN = Clock.time("09:26");
  private static final long BEFORE_CLOSE = Clock.time("15:30");

  private final Market market;
  private final FirmFlow firmFlow;
  private final Firm firm;
  private final SplittableRandom random;
  private final List<Booking> bookings = new ArrayList<>();
  private final List<String> unplaced = new ArrayList<>();

  private record Booking(Play play, long from, long until) {
    boolean clashesWith(Booking other) {
      boolean sameSymbol = play.instrument == other.play.instrument;
      boolean sameTime = from < other.until && other.from < until;
      return sameSymbol == sameTime
          ? sameSymbol
          : !Collections.disjoint(play.cast, other.play.cast);
    }
  }

  Planner(Market market, FirmFlow firmFlow, Firm firm, SplittableRandom random) {
    this.market = market;
    this.firmFlow = firmFlow;
    this.firm = firm;
    this.random = random;
  }

  void plant(int episodes) {
    if (episodes == 0) {
      return;
    }

    for (Scenario scenario : NamedCases.ALL) {
      book(scenario, Order.BUY);
      book(scenario, Order.SELL);
    }

    for (Rule rule : Rule.values()) {
      for (Episode.Kind kind : Episode.Kind.values()) {
        List<Scenario> variants =
            SCENARIOS.stream().filter(one -> one.rule() == rule && one.kind() == kind).toList();
        int first = random.nextInt(variants.size());
        for (int i = 0; i < episodes; i++) {
          book(
              variants.get((first + i) % variants.size()),
              random.nextBoolean() ? Order.BUY : Order.SELL);
        }
      }
    }
  }

  List<Episode> truth() {
    List<Play> plays =
        new ArrayList<>(
            bookings.stream().map(Booking::play).filter(play -> play.failure() == null).toList());
    plays.sort(Comparator.comparingLong(Play::start));
    List<Ratios.Key> breaches = new ArrayList<>(market.ratios().breaches());
    List<Episode> truth = new ArrayList<>();
    for (Play play : plays) {
      Scenario scenario = play.scenario;
      Set<Rule> also = EnumSet.noneOf(Rule.class);
      if (scenario.kind() == Episode.Kind.ABUSE) {
        also.addAll(play.alsoRules);
        if (breaches.removeIf(
            key ->
                key.book().instrument == play.instrument
                    && key.owner().equals(play.cast.get(0).name()))) {
          also.add(Rule.ORDER_TO_TRADE);
        }

        also.remove(scenario.rule());
      }

      int actors = scenario.rule() == Rule.FRONT_RUNNING ? 1 : play.cast.size();
      long end = scenario.rule() == Rule.ORDER_TO_TRADE ? Clock.CLOSE : play.end();
      truth.add(
          new Episode(
              market.clock().day() + "-" + (truth.size() + 1),
              market.clock().date(),
              scenario.rule().label(),
              also.stream().map(Rule::label).toList(),
              scenario.kind(),
              scenario.variant(),
              play.side == Order.BUY ? "BUY" : "SELL",
              play.cast.stream().limit(actors).map(Owner::name).toList(),
              play.instrument.symbol,
              market.clock().epochNanos(play.start()),
              market.clock().epochNanos(end)));
    }

    return List.copyOf(truth);
  }

  List<String> dropped() {
    List<String> dropped = new ArrayList<>(unplaced);
    for (Booking booking : bookings) {
      if (booking.play().failure() != null) {
        dropped.add(name(booking.play().scenario) + ": " + booking.play().failure());
      }
    }

    return List.copyOf(dropped);
  }

  private void book(Scenario scenario, int side) {
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      Instrument instrument =
          market
              .instruments()
              .get(random.nextInt(Math.min(market.instruments().size(), BUSY_SYMBOLS)));
      List<Owner> cast = scenario.roles().stream().map(this::draw).toList();
      long length = scenario.minutes() * Clock.MINUTE;
      long start =
          switch (scenario.slot()) {
            case OPEN -> BEFORE_OPEN;
            case CLOSE -> BEFORE_CLOSE;
            case DAY, TWO_VENUES -> random.nextLong(FIRST_START, LAST_END - length);
          };
      long end = start == BEFORE_CLOSE ? Clock.CLOSE : start + length;
      Play play = new Play(market, firmFlow, scenario, instrument, cast, side, random.split());
      Booking booking = new Booking(play, start - FirmFlow.QUIET_NANOS, end + FirmFlow.QUIET_NANOS);
      if ((scenario.slot() != Scenario.Slot.TWO_VENUES || instrument.books.size() > 1)
          && cast.stream().distinct().count() == cast.size()
          && bookings.stream().noneMatch(booking::clashesWith)) {
        bookings.add(booking);
        market.clock().at(booking.from(), play::reserve);
        market.clock().at(start, play::perform);
        market.clock().at(booking.until(), play::release);
        return;
      }
    }

    unplaced.add(name(scenario) + ": no symbol was free");
  }

  private Owner draw(Scenario.Role role) {
    List<Owner> owners = firm.owners().stream().filter(role::suits).toList();
    return owners.get(random.nextInt(owners.size()));
  }

  private static String name(Scenario scenario) {
    return scenario.rule().label()
        + " "
        + scenario.kind().name().toLowerCase(Locale.ROOT)
        + " "
        + scenario.variant();
  }
}
