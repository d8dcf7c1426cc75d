package io.tapelake.events;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One row on its way from a decoder to a batch. A column that is not set is null.
 *
 * <p>Decoders refill one instance for every message, so whoever keeps an event keeps a {@link
 * #copy()}. Not thread-safe.
 */
public final class Event {
  private static final Column[] COLUMNS = Column.values();

  private final EventTable table;
  private final ColumnType[] settableTypes = new ColumnType[COLUMNS.length];
  private final BitSet present = new BitSet(COLUMNS.length);
  private final long[] numbers = new long[COLUMNS.length];
  private final Object[] objects = new Object[COLUMNS.length];
  private final List<String> flags = new ArrayList<>();
  private final List<String> extra = new ArrayList<>();

  public Event(EventTable table) {
    this.table = table;
    for (Column column : table.columns()) {
      if (!column.isDerived()) {
        settableTypes[column.slot()] = column.type().isNumber() ? ColumnType.LONG : column.type();
      }
    }
  }

  public EventTable table() {
    return table;
  }

  /** Makes every column null. */
  public Event clear() {
    present.clear();
    flags.clear();
    extra.clear();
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
    present.clear(column.slot());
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
    return present.get(column.slot());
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
    copy.present.or(present);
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

  private @Nullable Column from(int slot) {
    int next = present.nextSetBit(slot);
    return next < 0 ? null : COLUMNS[next];
  }

  private int mark(Column column, ColumnType type) {
    int slot = column.slot();
    if (settableTypes[slot] != type) {
      throw new IllegalArgumentException(
          "Cannot set " + column + " to a " + type + " in an event of " + table.tableName());
    }

    present.set(slot);
    return slot;
  }
}
