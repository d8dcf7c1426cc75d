package io.tapelake.health;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The figures of one service, table, feed or channel. One that cannot be known is null. */
public final class Row {
  private final Kind kind;
  private final String name;
  private final Map<Figure, Object> values = new EnumMap<>(Figure.class);

  Row(Kind kind, String name) {
    this.kind = kind;
    this.name = name;
  }

  public Kind kind() {
    return kind;
  }

  public String name() {
    return name;
  }

  /** A text, a truth value, a number, an instant or a date. */
  public @Nullable Object value(Figure figure) {
    return values.get(figure);
  }

  Row set(Figure figure, @Nullable Object value) {
    if (value instanceof Duration duration) {
      values.put(figure, BigDecimal.valueOf(duration.toMillis(), 3).setScale(1, RoundingMode.DOWN));
    } else if (value instanceof Instant instant) {
      values.put(figure, instant.truncatedTo(ChronoUnit.MILLIS));
    } else if (value != null) {
      values.put(figure, value);
    }
    return this;
  }

  Row setErrors(long messages, long deadLetters) {
    BigDecimal rate =
        BigDecimal.valueOf(deadLetters)
            .divide(BigDecimal.valueOf(Math.max(1, messages)), 4, RoundingMode.UP);
    return set(Figure.MESSAGES, messages)
        .set(Figure.DEAD_LETTERS, deadLetters)
        .set(Figure.ERROR_RATE, rate);
  }
}
