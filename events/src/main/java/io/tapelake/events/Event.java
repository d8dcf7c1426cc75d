package io.tapelake.events;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * One row on its way from a decoder to a batch. A column that is not set is null.
 *
 * <p>Decoders refill one instance for every message, so whoever keeps an event keeps a {@link
 * #copy()}. Not thread-safe.
 */
public final class Event {
  private static final Map<EventTable, ColumnType[]> SETTABLE_TYPES = new ConcurrentHashMap<>();

  private final EventTable table;
  private final ColumnType[] settableTypes;
  private final long[] present = new long[Slots.WORDS];
  private final long[] numbers = new long[Slots.COUNT];
  private final Object[] objects = new Object[Slots.COUNT];
  private final List<String> flags = new ArrayList<>();
  private final List<String> extra = new ArrayList<>();

  public Event(EventTable table) {
    this.table = table;
    this.settableTypes = SETTABLE_TYPES.computeIfAbsent(table, Event::settableTypes);
  }

  public EventTable table() {
    return table;
  }

  /** Makes every column null. */
  public Event clear() {
    for (int word = 0; word < Slots.WORDS; word++) {
      present[word] = 0;
    }

    if (!flags.isEmpty() || !extra.isEmpty()) {
      flags.clear();
      extra.clear();
    }

    return this;
  }

  /** Sets a column whose {@linkplain ColumnType#isNumber() type is a number}. */
  public Event set(Column column, long value) {
    numbers[mark(column, ColumnType.LONG)] = value;
    return this;
  }

  public Event set(Column column, boolean value) {
    return set(column, value ? 1L : 0L);
  }

  public Event set(Column column, @Nullable String value) {
    if (value == null) {
      return unset(column);
    }

    objects[mark(column, ColumnType.STRING)] = value;
    return this;
  }

  /** Sets a binary column. The array is not copied, and must not change afterwards. */
  public Event set(Column column, byte[] value) {
    objects[mark(column, ColumnType.BYTES)] = value;
    return this;
  }

  public Event unset(Column column) {
    present[column.slot() >>> 6] &= ~(1L << column.slot());
    if (column == Column.FLAGS) {
      flags.clear();
    } else if (column == Column.EXTRA) {
      extra.clear();
    }

    return this;
  }

  /** Adds an upper-case code to {@code flags}, unless it is there already. */
  public Event flag(String code) {
    mark(Column.FLAGS, ColumnType.LIST);
    if (!flags.contains(code)) {
      flags.add(code);
    }

    return this;
  }

  /** Adds an entry to {@code extra}. The caller keeps the keys of one event distinct. */
  public Event extra(String key, String value) {
    mark(Column.EXTRA, ColumnType.MAP);
    extra.add(key);
    extra.add(value);
    return this;
  }

  public boolean has(Column column) {
    return (present[column.slot() >>> 6] >>> column.slot() & 1) != 0;
  }

  /** The value of a number column that {@linkplain #has is set}. */
  public long number(Column column) {
    if (!has(column)) {
      throw new IllegalStateException("Cannot read " + column.columnName() + ": it is null");
    }

    return numbers[column.slot()];
  }

  public @Nullable String string(Column column) {
    return has(column) ? (String) objects[column.slot()] : null;
  }

  public byte @Nullable [] bytes(Column column) {
    return has(column) ? (byte[]) objects[column.slot()] : null;
  }

  /** The items of {@code flags}, or the keys and values of {@code extra} in turn. A live view. */
  public List<String> strings(Column column) {
    return column == Column.FLAGS ? flags : extra;
  }

  /** The first column that is set, or null. With {@link #after}, a walk that allocates nothing. */
  public @Nullable Column first() {
    return from(0);
  }

  /** The next column that is set, or null. */
  public @Nullable Column after(Column column) {
    return from(column.slot() + 1);
  }

  public Event copy() {
    Event copy = new Event(table);
    System.arraycopy(present, 0, copy.present, 0, present.length);
    System.arraycopy(numbers, 0, copy.numbers, 0, numbers.length);
    System.arraycopy(objects, 0, copy.objects, 0, objects.length);
    copy.flags.addAll(flags);
    copy.extra.addAll(extra);
    return copy;
  }

  @Override
  public String toString() {
    return table.tableName() + EventValues.of(this);
  }

  long presentWord(int word) {
    return present[word];
  }

  /** The slot must be that of a number column that is set. */
  long numberAt(int slot) {
    return numbers[slot];
  }

  /** The slot must be that of a text column that is set. */
  String textAt(int slot) {
    return (String) objects[slot];
  }

  private static ColumnType[] settableTypes(EventTable table) {
    ColumnType[] types = new ColumnType[Slots.COUNT];
    for (Column column : table.columns()) {
      if (!column.isDerived()) {
        types[column.slot()] = column.type().isNumber() ? ColumnType.LONG : column.type();
      }
    }

    return types;
  }

  private @Nullable Column from(int slot) {
    long wanted = -1L << slot;
    for (int word = slot >>> 6; word < Slots.WORDS; word++, wanted = -1L) {
      long bits = present[word] & wanted;
      if (bits != 0) {
        return Slots.column(Slots.lowest(word, bits));
      }
    }

    return null;
  }

  private int mark(Column column, ColumnType type) {
    int slot = column.slot();
    if (settableTypes[slot] != type) {
      throw unsettable(column, type);
    }

    present[slot >>> 6] |= 1L << slot;
    return slot;
  }

  // Kept out of mark(), which is then small enough to be inlined wherever it is called.
  private IllegalArgumentException unsettable(Column column, ColumnType type) {
    return new IllegalArgumentException(
        "Cannot set " + column + " to a " + type + " in an event of " + table.tableName());
  }
}
