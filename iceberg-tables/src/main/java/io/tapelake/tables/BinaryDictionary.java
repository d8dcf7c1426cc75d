package io.tapelake.tables;

import com.google.protobuf.ByteString;
import io.tapelake.events.Batch;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.io.api.Binary;
import org.jspecify.annotations.Nullable;

/**
 * A dictionary of text or bytes. A batch has numbered its values already, so each is hashed once a
 * batch and not once a row.
 */
final class BinaryDictionary implements Dictionary {
  private final @Nullable Object2IntOpenHashMap<ByteString> ids;
  private final List<byte[]> values = new ArrayList<>();
  private int[] plainSizes = new int[16];
  private long plainBytes;
  private @Nullable Batch batch;
  private int[] idsByCode = new int[0];

  BinaryDictionary() {
    this(new Object2IntOpenHashMap<>());
  }

  private BinaryDictionary(@Nullable Object2IntOpenHashMap<ByteString> ids) {
    this.ids = ids;
  }

  @Override
  public void startBatch(Batch next) {
    if (next != batch) {
      this.batch = next;
      if (idsByCode.length < next.entryCount()) {
        this.idsByCode = new int[next.entryCount() * 2];
      }

      Arrays.fill(idsByCode, 0, next.entryCount(), -1);
    }
  }

  @Override
  public int id(long code) {
    int id = idsByCode[(int) code];
    return id >= 0 ? id : lookUp((int) code);
  }

  @Override
  public int size() {
    return values.size();
  }

  @Override
  public int plainBytes(int id) {
    return plainSizes[id];
  }

  @Override
  public long plainBytes() {
    return plainBytes;
  }

  @Override
  public void writePlain(int id, ByteBuffer out) {
    out.putInt(values.get(id).length).put(values.get(id));
  }

  @Override
  public void addTo(Statistics<?> statistics, int id) {
    statistics.updateStats(Binary.fromConstantByteArray(values.get(id)));
  }

  @Override
  public Dictionary forPlainPage() {
    return new BinaryDictionary(null);
  }

  private int lookUp(int code) {
    ByteString value = Objects.requireNonNull(batch).entry(code);
    int id = ids == null ? -1 : ids.getOrDefault(value, -1);
    if (id < 0) {
      id = values.size();
      values.add(value.toByteArray());
      if (id == plainSizes.length) {
        this.plainSizes = Arrays.copyOf(plainSizes, id * 2);
      }

      plainSizes[id] = Integer.BYTES + value.size();
      plainBytes += plainSizes[id];
      if (ids != null) {
        ids.put(value, id);
      }
    }

    idsByCode[code] = id;
    return id;
  }
}
