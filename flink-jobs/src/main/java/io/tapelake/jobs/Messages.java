package io.tapelake.jobs;

import io.tapelake.events.EventTable;
import io.tapelake.tables.OffsetRange;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Set;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.util.InstantiationUtil;
import org.apache.iceberg.DataFile;
import org.jspecify.annotations.Nullable;

/** What the archive job's operators send each other. None of it is ever stored. */
final class Messages {
  static final TypeInformation<byte[]> WRITTEN_TYPE =
      PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO;

  private Messages() {}

  /**
   * A stretch of a partition. Only its last offset can hold a record; the rest are transaction
   * markers and aborted records. It is public for Flink's serializer alone.
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared, and a copy would cost.
  public record Fetched(
      EventTable table,
      String topic,
      String topicId,
      int partition,
      long from,
      long to,
      byte @Nullable [] value) {

    OffsetRange range() {
      return new OffsetRange(topic, topicId, partition, from, to);
    }
  }

  /** Files that hold all rows of the ranges. One is sent for each topic at a checkpoint. */
  record Written(
      EventTable table, List<DataFile> files, List<OffsetRange> ranges, Set<Integer> filledColumns)
      implements Serializable {

    byte[] toBytes() throws IOException {
      return InstantiationUtil.serializeObject(this);
    }

    static Written from(byte[] bytes) throws IOException, ClassNotFoundException {
      return InstantiationUtil.deserializeObject(bytes, Written.class.getClassLoader());
    }
  }
}
