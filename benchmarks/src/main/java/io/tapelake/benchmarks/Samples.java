package io.tapelake.benchmarks;

import java.util.Collection;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/** One figure, from several runs. */
public final class Samples {
  private final double[] sorted;

  private Samples(double[] sorted) {
    this.sorted = sorted;
  }

  public static <T> Samples of(Collection<T> runs, ToDoubleFunction<T> figure) {
    return new Samples(runs.stream().mapToDouble(figure).sorted().toArray());
  }

  public double median() {
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }

  /** The median and the range, as in "1,204 (1,150 to 1,320)". */
  public String text(int decimals) {
    String number = "%,." + decimals + "f";
    return String.format(
        Locale.ROOT,
        number + " (" + number + " to " + number + ")",
        median(),
        sorted[0],
        sorted[sorted.length - 1]);
  }
}
