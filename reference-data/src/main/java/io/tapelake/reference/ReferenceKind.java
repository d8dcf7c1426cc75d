package io.tapelake.reference;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a file of reference data describes. */
@SuppressWarnings("ImmutableEnumChecker") // The lists never change.
public enum ReferenceKind {
  ACCOUNTS(Field.ACCOUNT, Field.OWNER, Field.TRADER, Field.DESK, Field.ACCOUNT_TYPE),
  INSTRUMENTS(
      Field.SYMBOL,
      Field.ALIASES,
      Field.ISIN,
      Field.SECURITY_IDS,
      Field.CUSIP,
      Field.SEDOL,
      Field.RIC,
      Field.CURRENCY,
      Field.TICK_SIZE,
      Field.MULTIPLIER,
      Field.PRICE_SCALE,
      Field.CALENDAR),
  CALENDARS(
      Field.CALENDAR,
      Field.ZONE,
      Field.ROLL_TIME,
      Field.OPEN_TIME,
      Field.CLOSE_TIME,
      Field.HALF_DAY_CLOSE,
      Field.WEEKEND,
      Field.HOLIDAYS,
      Field.HALF_DAYS);

  private static final Pattern REMARK = Pattern.compile("\\([^()]*\\)");

  private final Field key;
  private final List<Field> attributes;
  private final List<Field> readable;

  ReferenceKind(Field key, Field... others) {
    this.key = key;
    this.attributes =
        Stream.of(others).filter(field -> field.type() != Field.Type.SECURITY_ID).toList();
    this.readable =
        Stream.of(List.of(key), List.of(others), List.of(Field.VALID_FROM, Field.VALID_TO))
            .flatMap(List::stream)
            .toList();
  }

  /** The name in commands, which is also that of the view of what is now known. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }

  public String tableName() {
    return "reference_" + this;
  }

  Field key() {
    return key;
  }

  /** What is stored beside the key and the validity. */
  List<Field> attributes() {
    return attributes;
  }

  /** The columns that a file may have. */
  List<Field> readable() {
    return readable;
  }

  /** The field that a heading names, whatever its case, punctuation and remarks in brackets. */
  @Nullable Field field(String heading) {
    StringBuilder letters = new StringBuilder();
    REMARK
        .matcher(heading)
        .replaceAll("")
        .toLowerCase(Locale.ROOT)
        .codePoints()
        .filter(Character::isLetterOrDigit)
        .forEach(letters::appendCodePoint);
    String plain = letters.toString();
    if (this == CALENDARS && (plain.equals("venue") || plain.equals("mic"))) {
      return key;
    }

    return readable.stream().filter(field -> field.answersTo(plain)).findFirst().orElse(null);
  }
}
