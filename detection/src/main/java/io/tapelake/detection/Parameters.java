package io.tapelake.detection;

import java.math.BigDecimal;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** The thresholds of one instrument group. */
@SuppressWarnings("EnumOrdinal") // An index for speed, which is never stored.
final class Parameters {
  private final String group;
  private final Map<Parameter, BigDecimal> given;
  private final double[] values = new double[Parameter.values().length];

  Parameters(String group, Map<Parameter, BigDecimal> given) {
    this.group = group;
    this.given = given;
    for (Parameter parameter : Parameter.values()) {
      values[parameter.ordinal()] = exact(parameter).doubleValue() * parameter.scale();
    }
  }

  String group() {
    return group;
  }

  double of(Parameter parameter) {
    return values[parameter.ordinal()];
  }

  /** A span of time. */
  long nanos(Parameter parameter) {
    return Math.round(of(parameter));
  }

  BigDecimal exact(Parameter parameter) {
    return given.getOrDefault(parameter, parameter.defaultValue());
  }

  /** The values that bear on a rule, by key. */
  SortedMap<String, String> describe(Rule rule) {
    SortedMap<String, String> described = new TreeMap<>();
    described.put("group", group);
    for (Parameter parameter : Parameter.values()) {
      if (parameter.bearsOn(rule)) {
        described.put(parameter.key(), exact(parameter).toPlainString());
      }
    }

    return described;
  }
}
