package io.tapelake.simulator;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.SplittableRandom;

/** A firm's day of orders: when each arrives, and what becomes of it. */
final class FixDay {
  private static final ZoneId ZONE = ZoneId.of("America/New_York");

  // An order's five or so steps are at most a minute apart, so the last is over by the close.
  private static final LocalTime LAST_ARRIVAL = LocalTime.of(15, 45);
  private static final int LONGEST_WAIT_MICROS = 60_000_000;
  private static final int ACCOUNTS = 8;

  private final Listings listings;
  private final SplittableRandom random;
  private final FixSession session;
  private final LocalDate day;
  private final String venue;

  FixDay(
      Listings listings, SplittableRandom random, FixSession session, LocalDate day, String venue) {
    this.listings = listings;
    this.random = random;
    this.session = session;
    this.day = day;
    this.venue = venue;
  }

  void write(int orders) throws IOException {
    // An interval of zero, because the log has no heartbeats.
    exchange(LocalTime.of(9, 0), "A", "98=0|108=0|141=Y|");
    exchange(LocalTime.of(16, 30), "5", "");
    Instant open = at(LocalTime.of(9, 30));
    double slotNanos = Duration.between(open, at(LAST_ARRIVAL)).toNanos() / (double) orders;
    for (int number = 0; number < orders; number++) {
      Instant arrival = open.plusNanos((long) (slotNanos * (number + random.nextDouble())));
      session.writeUntil(arrival);
      live(place(number, arrival), number == orders / 2);
    }

    session.finish();
  }

  private FixOrder place(int number, Instant arrival) {
    Listings.Listing listing = listings.draw(random);
    int account = random.nextInt(ACCOUNTS);
    String date = DateTimeFormatter.BASIC_ISO_DATE.format(day);
    FixOrder.Terms terms =
        new FixOrder.Terms(
            date + "-" + venue + "-" + (number + 1),
            "ACCT-" + (101 + account),
            "TRADER" + (1 + account / 2),
            listing.symbol(),
            "11112225".charAt(random.nextInt(8)),
            venue,
            date);
    long cents =
        Math.round(
            listing.openingPrice() / (double) Listings.TICK * (1 + 0.004 * random.nextGaussian()));
    return new FixOrder(session, random, terms, arrival, 100 + Listings.drawShares(random), cents);
  }

  private void live(FixOrder order, boolean busted) {
    order.request();
    if (!busted && random.nextInt(50) == 0) {
      order.reject();
      return;
    }

    order.acknowledge();
    if (busted) {
      order.after(pause()).fill(order.leaves() / 2);
      order.after(pause()).bustLastFill();
    }

    for (int step = random.nextInt(5); step > 0; step--) {
      if (random.nextInt(5) < 2) {
        order.after(pause()).replace(100 * random.nextInt(3), random.nextInt(-2, 3));
      } else if (order.leaves() > 1) {
        order.after(pause()).fill(1 + random.nextInt(order.leaves() / 2));
      }
    }

    if (random.nextInt(5) < 3) {
      order.after(pause()).fill(order.leaves());
    } else {
      order.after(pause()).cancel();
    }
  }

  private int pause() {
    return 200 + random.nextInt(LONGEST_WAIT_MICROS >> random.nextInt(14));
  }

  private void exchange(LocalTime time, String type, String fields) {
    session.fromFirm(at(time), type, fields);
    session.fromBroker(at(time).plusMillis(2), type, fields);
  }

  private Instant at(LocalTime time) {
    return day.atTime(time).atZone(ZONE).toInstant();
  }
}
