package io.tapelake.queries.book;

import io.tapelake.detection.Side;
import io.tapelake.events.Column;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a stretch of time, held for sorting. When it fills up it gives up its latest rows and
 * shortens the stretch, so its memory is bounded however the files are laid out.
 */
final class Window implements Scan.Visitor {
  private static final List<Column> BOOK_COLUMNS =
      List.of(
          Column.TS_NS,
          Column.SYMBOL,
          Column.SEQUENCE,
          Column.CHANNEL,
          Column.EVENT_TYPE,
          Column.SIDE,
          Column.PRICE,
          Column.QUANTITY,
          Column.ORDER_REFERENCE,
          Column.PREVIOUS_ORDER_REFERENCE,
          Column.STATUS);
  private static final List<Column> TRADE_COLUMNS =
      List.of(Column.MATCH_NUMBER, Column.PRINTABLE, Column.CROSS_TYPE);

  /** What a book needs. */
  static final List<String> BOOK = BOOK_COLUMNS.stream().map(Column::columnName).toList();

  /** What a listener needs. */
  static final List<String> ALL =
      Stream.concat(BOOK.stream(), TRADE_COLUMNS.stream().map(Column::columnName)).toList();

  // Places in those lists.
  static final int TS = 0;
  static final int SYMBOL = 1;
  static final int SEQUENCE = 2;
  static final int CHANNEL = 3;
  private static final int TYPE = 4;
  private static final int SIDE = 5;
  private static final int PRICE = 6;
  private static final int QUANTITY = 7;
  private static final int REFERENCE = 8;
  private static final int PREVIOUS = 9;
  private static final int STATUS = 10;
  private static final int MATCH = 11;
  private static final int PRINTABLE = 12;
  private static final int CROSS = 13;

  private static final int SAMPLES = 1024;
  private static final List<String> LIFE = List.of("ADD", "REPLACE", "EXECUTE", "CANCEL", "DELETE");

  /** What a message itself says, which is the same in each channel that has it. */
  record Message(long type, long reference, long previous, long price, long quantity) {}

  private final Texts texts;
  private final int width;
  private final int capacity;
  private Condition.Between times = new Condition.Between("", 0, 0);
  private long[] cells = new long[0];
  private int size;
  private int limit;
  private long renamed = Cells.NULL;

  Window(Texts texts, List<String> columns, int capacity) {
    this.texts = texts;
    this.width = columns.size();
    this.capacity = capacity;
  }

  static boolean changesOrders(@Nullable String type) {
    return type != null && LIFE.contains(type);
  }

  /** Empties the window for a scan with this condition, whose end it may lower. */
  void start(Condition.Between stretch) {
    this.times = stretch;
    this.size = 0;
    this.limit = capacity;
  }

  @Override
  public void row(Cells[] columns, int row) {
    int at = size++ * width;
    if (at == cells.length) {
      this.cells = Arrays.copyOf(cells, Math.min(limit, Math.max(SAMPLES, 2 * size)) * width);
    }

    for (int i = 0; i < width; i++) {
      cells[at + i] = columns[i].get(row);
    }

    if (renamed != Cells.NULL) {
      cells[at + CHANNEL] = renamed;
    }

    if (size == limit) {
      shorten();
    }
  }

  long cell(int row, int column) {
    return cells[row * width + column];
  }

  /** Takes all later rows to be from this channel. */
  void rename(long channel) {
    this.renamed = channel;
  }

  /** Each symbol's rows, by time and then by channel and sequence. */
  List<int[]> bySymbol() {
    Int2ObjectOpenHashMap<IntArrayList> lists = new Int2ObjectOpenHashMap<>();
    for (int row = 0; row < size; row++) {
      lists.computeIfAbsent((int) cell(row, SYMBOL), symbol -> new IntArrayList()).add(row);
    }

    List<int[]> sorted = new ArrayList<>();
    for (IntArrayList list : lists.values()) {
      int[] rows = list.toIntArray();
      // Linear for rows that are in order already, as most are.
      IntArrays.mergeSort(rows, this::compare);
      sorted.add(rows);
    }

    sorted.sort(Comparator.comparing(rows -> text(rows[0], SYMBOL)));
    return sorted;
  }

  String text(int row, int column) {
    return Objects.requireNonNullElse(texts.stringOrNull(cell(row, column)), "");
  }

  Message message(int row) {
    // The decoder fills in these from the order, which it may know in only one of the channels.
    String type = text(row, TYPE);
    boolean hasPrice = !changesOrders(type) || type.equals("ADD") || type.equals("REPLACE");
    return new Message(
        cell(row, TYPE),
        cell(row, REFERENCE),
        cell(row, PREVIOUS),
        hasPrice ? cell(row, PRICE) : 0,
        type.equals("DELETE") ? 0 : cell(row, QUANTITY));
  }

  BookEvent event(int row) {
    boolean hasTrades = width > MATCH;
    return new BookEvent(
        cell(row, TS),
        cell(row, SEQUENCE),
        text(row, CHANNEL),
        text(row, TYPE),
        Side.of(texts.stringOrNull(cell(row, SIDE))),
        cell(row, PRICE),
        cell(row, QUANTITY),
        cell(row, REFERENCE),
        cell(row, PREVIOUS),
        hasTrades ? cell(row, MATCH) : BookEvent.NONE,
        hasTrades && cell(row, PRINTABLE) == 1,
        hasTrades ? texts.stringOrNull(cell(row, CROSS)) : null,
        texts.stringOrNull(cell(row, STATUS)));
  }

  private int compare(int one, int other) {
    int order = compare(one, other, TS);
    if (order == 0 && cell(one, CHANNEL) != cell(other, CHANNEL)) {
      order = text(one, CHANNEL).compareTo(text(other, CHANNEL));
    }

    if (order == 0) {
      order = compare(one, other, SEQUENCE);
    }

    // Without numbers the feed's order is lost. This one does not depend on the files' order.
    if (order == 0) {
      order = LIFE.indexOf(text(one, TYPE)) - LIFE.indexOf(text(other, TYPE));
    }

    for (int column = PREVIOUS; order == 0 && column >= PRICE; column--) {
      order = compare(one, other, column);
    }

    return order == 0 ? text(one, STATUS).compareTo(text(other, STATUS)) : order;
  }

  private int compare(int one, int other, int column) {
    return Long.compare(cell(one, column), cell(other, column));
  }

  private void shorten() {
    long[] sample = new long[Math.min(SAMPLES, size)];
    Arrays.setAll(sample, i -> cell((int) ((long) i * size / sample.length), TS));
    Arrays.sort(sample);
    times.through = Math.max(times.from, sample[sample.length * 3 / 4] - 1);
    int kept = 0;
    for (int row = 0; row < size; row++) {
      if (cell(row, TS) <= times.through) {
        System.arraycopy(cells, row * width, cells, kept++ * width, width);
      }
    }

    this.size = kept;
    // The rows of one nanosecond stay together.
    if (size >= limit - limit / 8) {
      limit *= 2;
    }
  }
}
