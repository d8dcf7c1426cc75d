package io.tapelake.simulator;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;

/** The day's fictional symbols, of which a few are busy and most are quiet. */
final class Listings {
  /** One cent, in ITCH's ten-thousandths of a dollar. */
  static final int TICK = 100;

  // Zipf's law with a flat head: of 8,000 symbols, the busiest gets about 1.4% of the messages.
  private static final int FLAT_RANKS = 10;

  private final List<Listing> alphabetical = new ArrayList<>();
  private final List<Listing> byActivity = new ArrayList<>();
  private final double[] cumulativeWeights;

  /** The locate code counts from 1 in alphabetical order, as Nasdaq's does. */
  record Listing(int locate, String symbol, int openingPrice) {}

  Listings(SplittableRandom random, int count) {
    Set<String> symbols = new TreeSet<>();
    while (symbols.size() < count) {
      symbols.add(symbol(random));
    }

    for (String symbol : symbols) {
      double dollars = StrictMath.exp(3.3 + 1.1 * random.nextGaussian());
      int cents = (int) (100 * Math.min(Math.max(dollars, 1.5), 3000));
      alphabetical.add(new Listing(alphabetical.size() + 1, symbol, cents * TICK));
    }

    byActivity.addAll(alphabetical);
    Collections.shuffle(byActivity, new Random(random.nextLong()));
    this.cumulativeWeights = new double[count];
    Arrays.setAll(cumulativeWeights, rank -> 1.0 / (rank + FLAT_RANKS));
    for (int rank = 1; rank < count; rank++) {
      cumulativeWeights[rank] += cumulativeWeights[rank - 1];
    }
  }

  private Listings(Listings others, double[] cumulativeWeights) {
    alphabetical.addAll(others.alphabetical);
    byActivity.addAll(others.byActivity);
    this.cumulativeWeights = cumulativeWeights;
  }

  /** The same symbols, of which the busiest is drawn this often. */
  Listings withBusiestShare(double share) {
    double busiest = cumulativeWeights[0];
    double rest = cumulativeWeights[cumulativeWeights.length - 1] - busiest;
    double more = rest * share / (1 - share) - busiest;
    return rest == 0
        ? this
        : new Listings(this, Arrays.stream(cumulativeWeights).map(sum -> sum + more).toArray());
  }

  List<Listing> alphabetical() {
    return alphabetical;
  }

  List<Listing> busiest(int count) {
    return byActivity.subList(0, count);
  }

  Listing draw(SplittableRandom random) {
    double target = random.nextDouble(cumulativeWeights[cumulativeWeights.length - 1]);
    int found = Arrays.binarySearch(cumulativeWeights, target);
    return byActivity.get(found < 0 ? -found - 1 : found);
  }

  /** An order's size: mostly round lots, many odd lots, and a long tail. */
  static int drawShares(SplittableRandom random) {
    int kind = random.nextInt(100);
    if (kind < 45) {
      return 100;
    } else if (kind < 70) {
      return 1 + random.nextInt(99);
    } else if (kind < 92) {
      return 100 * (2 + (int) (4 * random.nextExponential()));
    }

    return 101 + random.nextInt(100 << random.nextInt(9));
  }

  // No US ticker has a digit, so none of these is a real company's.
  private static String symbol(SplittableRandom random) {
    StringBuilder symbol = new StringBuilder();
    for (int letters = random.nextInt(4) == 0 ? 2 : 3; letters > 0; letters--) {
      symbol.append((char) ('A' + random.nextInt(26)));
    }

    return symbol.append(random.nextInt(10)).toString();
  }
}
