package io.tapelake.queries.book;

import java.util.Arrays;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A test of one column, which can also rule out pages and row groups. A null never passes. */
abstract class Condition {
  final String column;

  private Condition(String column) {
    this.column = column;
  }

  abstract boolean mayHold(Bounds bounds);

  abstract boolean holds(long cell);

  /** Integers from one to another, inclusive. The upper end may be lowered during a scan. */
  static final class Between extends Condition {
    final long from;
    long through;

    Between(String column, long from, long through) {
      super(column);
      this.from = Math.max(from, Cells.NULL + 1);
      this.through = through;
    }

    @Override
    boolean mayHold(Bounds bounds) {
      return bounds.mayHaveValues && bounds.max() >= from && bounds.min() <= through;
    }

    @Override
    boolean holds(long cell) {
      return cell >= from && cell <= through;
    }
  }

  /** Texts in a range, in the order of their bytes, that also pass a test. */
  static final class Among extends Condition {
    private static final byte PASSES = 1;
    private static final byte FAILS = 2;

    private final Texts texts;
    private final byte[] from;
    private final byte @Nullable [] before;
    private final Predicate<String> test;
    private byte[] verdicts = new byte[0];

    Among(
        String column, Texts texts, byte[] from, byte @Nullable [] before, Predicate<String> test) {
      super(column);
      this.texts = texts;
      this.from = from;
      this.before = before;
      this.test = test;
    }

    static Among only(String column, Texts texts, String text) {
      return new Among(column, texts, Texts.utf8(text), Texts.utf8(text + '\0'), any -> true);
    }

    @Override
    boolean mayHold(Bounds bounds) {
      return bounds.mayHaveValues && overlaps(bounds.lower, bounds.upper);
    }

    @Override
    boolean holds(long cell) {
      if (cell == Cells.NULL) {
        return false;
      }

      int id = (int) cell;
      if (id >= verdicts.length) {
        this.verdicts = Arrays.copyOf(verdicts, 2 * texts.size());
      }

      if (verdicts[id] == 0) {
        byte[] text = texts.bytes(id);
        verdicts[id] = overlaps(text, text) && test.test(texts.string(id)) ? PASSES : FAILS;
      }

      return verdicts[id] == PASSES;
    }

    private boolean overlaps(byte @Nullable [] lower, byte @Nullable [] upper) {
      return (upper == null || Arrays.compareUnsigned(upper, from) >= 0)
          && (lower == null || before == null || Arrays.compareUnsigned(lower, before) < 0);
    }
  }
}
