package io.tapelake.simulator;

import java.time.LocalDate;
import java.util.List;

/**
 * One planted episode. An owner has at most one in a symbol on a day.
 *
 * @param rule the rule that it breaks or, for a twin, resembles, such as {@code spoofing}
 * @param alsoRules other rules that the same acts break
 * @param variant its form. A named case's starts with {@code case_}
 * @param side {@code BUY} or {@code SELL}: that of the real order, or of the push
 * @param owners the beneficial owners who act. A client who is run ahead of is not among them
 * @param startNs the first order, in UTC epoch nanoseconds
 * @param endNs the last act; for {@code order_to_trade}, the close
 */
public record Episode(
    String id,
    LocalDate date,
    String rule,
    List<String> alsoRules,
    Kind kind,
    String variant,
    String side,
    List<String> owners,
    String symbol,
    long startNs,
    long endNs) {
  static final String CASE_PREFIX = "case_";

  /** Whether an episode deserves an alert. */
  public enum Kind {
    ABUSE,
    TWIN
  }

  /** Whether it is modelled on an enforcement case, or is the twin of one that is. */
  public boolean isNamedCase() {
    return variant.startsWith(CASE_PREFIX);
  }
}
