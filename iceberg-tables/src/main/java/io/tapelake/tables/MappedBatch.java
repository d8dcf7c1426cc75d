package io.tapelake.tables;

import com.google.protobuf.ByteString;
import io.tapelake.events.Batch;
import io.tapelake.events.BatchException;
import io.tapelake.events.Column;
import io.tapelake.events.ColumnValues;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectMaps;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * A batch with its mapped tags moved from {@code extra} to their columns.
 *
 * <p>A tag leaves {@code extra} only if its very text can be had back from the column, since
 * receipts hash that text. So {@code 1.50} fills a decimal column and stays as well.
 */
final class MappedBatch {
  private static final ByteString FLAG = ByteString.copyFromUtf8(Mappings.NOT_CONVERTED);

  private final Batch batch;
  private final Int2ObjectMap<Batch> sides;
  private final Set<Integer> filled;

  private MappedBatch(Batch batch, Int2ObjectMap<Batch> sides, Set<Integer> filled) {
    this.batch = batch;
    this.sides = sides;
    this.filled = filled;
  }

  static MappedBatch of(Batch batch, Layout layout) {
    if (layout.mapped().isEmpty()) {
      return new MappedBatch(batch, Int2ObjectMaps.emptyMap(), Set.of());
    }

    Map<Integer, Target> targets = new HashMap<>();
    layout.mapped().forEach((id, column) -> targets.put(id, new Target(column.type())));
    SideColumn rest = new SideColumn(Column.EXTRA);
    BitSet unconverted = new BitSet();
    ColumnValues extra = batch.column(Column.EXTRA);
    int index = 0;
    for (int row = 0; row < batch.rowCount(); row++) {
      for (int end = extra.has(row) ? extra.valuesBefore(row + 1) : 0; index < end; index += 2) {
        ByteString key = batch.entry((int) extra.value(index));
        ByteString text = batch.entry((int) extra.value(index + 1));
        Target target = targets.get(layout.idsByTag().get(key));
        Outcome outcome = target == null ? Outcome.KEPT : target.offer(row, text);
        if (outcome != Outcome.MOVED) {
          rest.add(row, key);
          rest.add(row, text);
        }

        if (outcome == Outcome.NOT_CONVERTED) {
          unconverted.set(row);
        }
      }
    }

    Int2ObjectMap<Batch> sides = new Int2ObjectOpenHashMap<>();
    Set<Integer> filled = new HashSet<>();
    targets.forEach(
        (id, target) -> {
          sides.put((int) id, target.values.finish(batch.rowCount()));
          if (!target.values.isEmpty()) {
            filled.add(id);
          }
        });
    sides.put(layout.id(Column.EXTRA), rest.finish(batch.rowCount()));
    if (!unconverted.isEmpty()) {
      sides.put(layout.id(Column.FLAGS), flagged(batch, unconverted));
    }

    return new MappedBatch(batch, sides, filled);
  }

  /** The batch that has a field's values, under {@link Layout#source}. */
  Batch holding(int fieldId) {
    return Objects.requireNonNullElse(sides.get(fieldId), batch);
  }

  /** The field ids of the mapped columns that have any value. */
  Set<Integer> filled() {
    return filled;
  }

  private static Batch flagged(Batch batch, BitSet rows) {
    SideColumn flagged = new SideColumn(Column.FLAGS);
    ColumnValues flags = batch.column(Column.FLAGS);
    int index = 0;
    for (int row = 0; row < batch.rowCount(); row++) {
      for (int end = flags.has(row) ? flags.valuesBefore(row + 1) : 0; index < end; index++) {
        flagged.add(row, batch.entry((int) flags.value(index)));
      }

      if (rows.get(row)) {
        flagged.add(row, FLAG);
      }
    }

    try {
      return flagged.finish(batch.rowCount());
    } catch (BatchException e) {
      // Its flags were at a batch's limit already. One such record must not stop the archive.
      return batch;
    }
  }

  private enum Outcome {
    MOVED,
    KEPT,
    NOT_CONVERTED
  }

  private static final class Target {
    final SideColumn values;

    private final MappedType type;
    private final Map<ByteString, Optional<TagValues.Value>> converted = new HashMap<>();

    Target(MappedType type) {
      this.type = type;
      this.values = new SideColumn(type.carrier());
    }

    Outcome offer(int row, ByteString text) {
      if (values.has(row)) {
        return Outcome.KEPT;
      }

      if (type.isText()) {
        values.add(row, text);
        return Outcome.MOVED;
      }

      TagValues.Value value = converted.computeIfAbsent(text, this::convert).orElse(null);
      if (value == null) {
        return Outcome.NOT_CONVERTED;
      }

      values.add(row, value.number());
      return value.isUsual() ? Outcome.MOVED : Outcome.KEPT;
    }

    private Optional<TagValues.Value> convert(ByteString text) {
      return Optional.ofNullable(TagValues.convert(type.iceberg(), text.toStringUtf8()));
    }
  }
}
