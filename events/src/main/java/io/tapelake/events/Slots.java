package io.tapelake.events;

import java.util.function.Predicate;

/**
 * Sets of columns, as a bit for each {@link Column#slot}. The hot paths walk an event's columns one
 * kind at a time, since a switch on each column's type is mispredicted at almost every step.
 */
final class Slots {
  private static final Column[] COLUMNS = Column.values();

  static final int COUNT = COLUMNS.length;
  static final int WORDS = (COUNT + Long.SIZE - 1) / Long.SIZE;

  static final Slots NUMBERS = new Slots(ColumnType::isNumber);
  static final Slots TEXTS = new Slots(type -> type == ColumnType.STRING);
  static final Slots OTHERS = new Slots(type -> !type.isNumber() && type != ColumnType.STRING);

  private final long[] words = new long[WORDS];

  private Slots(Predicate<ColumnType> isMember) {
    for (Column column : COLUMNS) {
      if (isMember.test(column.type())) {
        words[column.slot() / Long.SIZE] |= 1L << column.slot();
      }
    }
  }

  static Column column(int slot) {
    return COLUMNS[slot];
  }

  /** The slot of a word's lowest bit. */
  static int lowest(int word, long bits) {
    return word * Long.SIZE + Long.numberOfTrailingZeros(bits);
  }

  /** One word of the members that the event has. */
  long in(Event event, int word) {
    return words[word] & event.presentWord(word);
  }
}
