package io.tapelake.reference;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** An entry, as the rows with one key and one period add up to it. */
final class Draft {
  private final int line;
  private final Entry period;
  private final Map<Field, Object> values = new EnumMap<>(Field.class);
  private final Map<Field, Set<Object>> lists = new EnumMap<>(Field.class);

  /** The period is an entry without values. */
  Draft(int line, Entry period) {
    this.line = line;
    this.period = period;
  }

  int line() {
    return line;
  }

  void add(Cell cell, Values reader) {
    Field field = cell.field().type() == Field.Type.SECURITY_ID ? Field.SECURITY_IDS : cell.field();
    if (field == Field.WEEKEND && cell.text().equalsIgnoreCase("none")) {
      list(field);
    }

    for (Cell item : cell.items()) {
      Object value = reader.read(item);
      if (value instanceof LocalDate day && !period.covers(day.toEpochDay())) {
        throw item.refusal("is outside the row's valid_from and valid_to. Move it, or widen them");
      }

      if (field.type().isList()) {
        list(field).add(value);
      } else if (!values.computeIfAbsent(field, unused -> value).equals(value)) {
        throw item.refusal(
            "differs from an earlier row for %s, which starts at line %d. Remove one, or give them"
                    .formatted(Refusal.quote(period.key()), line)
                + " different valid_from and valid_to");
      }
    }
  }

  Entry finish(ReferenceKind kind) {
    lists.forEach((field, items) -> values.put(field, List.copyOf(items)));
    if (kind == ReferenceKind.CALENDARS) {
      completeCalendar();
    } else if (kind == ReferenceKind.ACCOUNTS && values.isEmpty() && period.to() == Entry.LATEST) {
      throw refusal("has no owner, trader, desk or type. Give one, or remove the line");
    }

    values.values().removeIf(List.of()::equals);
    return new Entry(period.key(), period.from(), period.to(), values);
  }

  private void completeCalendar() {
    Entry builtIn = TradingDays.builtIn(period.key());
    if (builtIn != null) {
      String zone = Objects.requireNonNull(builtIn.text(Field.ZONE));
      values.putIfAbsent(Field.ZONE, zone);
      Object roll = builtIn.values().get(Field.ROLL_TIME);
      if (roll != null && !values.containsKey(Field.ROLL_TIME)) {
        if (!zone.equals(values.get(Field.ZONE))) {
          throw refusal("is an overnight market in another zone than usual. Give its roll_time");
        }

        values.put(Field.ROLL_TIME, roll);
      }
    }

    values.remove(Field.ROLL_TIME, LocalTime.MIDNIGHT);
    if (!values.containsKey(Field.ZONE)) {
      throw refusal("is not a built-in venue. Give its zone, such as Europe/London");
    }

    List<?> weekend =
        (List<?>) values.computeIfAbsent(Field.WEEKEND, unused -> TradingDays.WEEKEND);
    if (weekend.size() == DayOfWeek.values().length) {
      throw refusal("never trades. Take a day out of its weekend");
    }

    if (values.containsKey(Field.HALF_DAYS) && !values.containsKey(Field.HALF_DAY_CLOSE)) {
      throw refusal("has half days but no half_day_close. Give that time");
    }
  }

  private Set<Object> list(Field field) {
    return lists.computeIfAbsent(
        field, unused -> new TreeSet<>(Comparator.comparing(Object::toString)));
  }

  Refusal refusal(String complaint) {
    return Refusal.atLine(line, Refusal.quote(period.key()) + " " + complaint);
  }
}
