package io.tapelake.benchmarks.archive;

import com.google.protobuf.ByteString;
import io.tapelake.benchmarks.proto.MarketEvent;
import io.tapelake.benchmarks.proto.MarketEvents;
import io.tapelake.events.Decimals;
import io.tapelake.events.EventTable;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** The stock job's only code of its own: protobuf to one reused row, in the table's order. */
@SuppressWarnings("NullAway.Init") // Flink calls open() before anything else.
final class StockRows implements KafkaRecordDeserializationSchema<RowData> {
  private static final MapData NO_EXTRA = new GenericMapData(Map.of());
  private static final ArrayData NO_FLAGS = new GenericArrayData(new Object[0]);

  private final Contender contender;
  private final TypeInformation<RowData> type;
  private final String storedTopic;
  private transient StringData topic;
  private transient GenericRowData row;

  /** Every row's {@code kafka_topic} is {@code storedTopic}, as in the archive job's rows. */
  StockRows(Contender contender, TypeInformation<RowData> type, String storedTopic) {
    this.contender = contender;
    this.type = type;
    this.storedTopic = storedTopic;
  }

  @Override
  public void open(DeserializationSchema.InitializationContext context) {
    this.topic = StringData.fromBytes(storedTopic.getBytes(StandardCharsets.UTF_8));
    this.row = new GenericRowData(EventTable.MARKET_DATA.columns().size());
  }

  @Override
  public void deserialize(ConsumerRecord<byte[], byte[]> record, Collector<RowData> out)
      throws IOException {
    if (contender == Contender.STOCK) {
      out.collect(fill(MarketEvent.parseFrom(record.value())));
    } else {
      for (MarketEvent event : MarketEvents.parseFrom(record.value()).getEventsList()) {
        out.collect(fill(event));
      }
    }
  }

  @Override
  public TypeInformation<RowData> getProducedType() {
    return type;
  }

  private RowData fill(MarketEvent in) {
    int at = 0;
    row.setField(at++, in.hasTsNs() ? timestamp(in.getTsNs()) : null);
    row.setField(at++, in.hasTsNs() ? in.getTsNs() : null);
    row.setField(at++, in.hasTradingDate() ? in.getTradingDate() : null);
    row.setField(at++, in.hasVenue() ? text(in.getVenue()) : null);
    row.setField(at++, in.hasSymbol() ? text(in.getSymbol()) : null);
    row.setField(at++, in.hasEventType() ? text(in.getEventType()) : null);
    row.setField(at++, in.hasSide() ? text(in.getSide()) : null);
    row.setField(at++, in.hasPrice() ? decimal(in.getPrice()) : null);
    row.setField(at++, in.hasQuantity() ? decimal(in.getQuantity()) : null);
    row.setField(at++, in.hasLeavesQuantity() ? decimal(in.getLeavesQuantity()) : null);
    row.setField(at++, in.hasVenueOrderId() ? in.getVenueOrderId() : null);
    row.setField(at++, in.hasPreviousVenueOrderId() ? in.getPreviousVenueOrderId() : null);
    row.setField(at++, in.hasMatchId() ? in.getMatchId() : null);
    row.setField(at++, in.hasRestingPrice() ? decimal(in.getRestingPrice()) : null);
    row.setField(at++, in.hasPrintable() ? in.getPrintable() : null);
    row.setField(at++, in.hasParticipant() ? text(in.getParticipant()) : null);
    row.setField(at++, in.hasCrossType() ? text(in.getCrossType()) : null);
    row.setField(at++, in.hasPairedQuantity() ? decimal(in.getPairedQuantity()) : null);
    row.setField(at++, in.hasNearPrice() ? decimal(in.getNearPrice()) : null);
    row.setField(at++, in.hasFarPrice() ? decimal(in.getFarPrice()) : null);
    row.setField(at++, in.hasStatus() ? text(in.getStatus()) : null);
    row.setField(at++, in.hasCurrency() ? text(in.getCurrency()) : null);
    row.setField(at++, in.hasSourceSymbol() ? text(in.getSourceSymbol()) : null);
    row.setField(at++, in.hasMessageType() ? text(in.getMessageType()) : null);
    row.setField(at++, in.hasStockLocate() ? in.getStockLocate() : null);
    row.setField(at++, in.hasTrackingNumber() ? in.getTrackingNumber() : null);
    row.setField(at++, in.getExtraCount() == 0 ? NO_EXTRA : extra(in));
    row.setField(at++, in.getFlagsCount() == 0 ? NO_FLAGS : flags(in));
    row.setField(at++, text(in.getChannel()));
    row.setField(at++, in.hasSequence() ? in.getSequence() : null);
    row.setField(at++, in.hasIngressNs() ? in.getIngressNs() : null);
    row.setField(at++, in.getPublishNs());
    row.setField(at++, topic);
    row.setField(at++, in.getKafkaPartition());
    row.setField(at, in.getKafkaOffset());
    return row;
  }

  private static TimestampData timestamp(long nanos) {
    return TimestampData.fromEpochMillis(
        Math.floorDiv(nanos, 1_000_000), Math.floorMod(nanos, 1_000_000) / 1000 * 1000);
  }

  private static StringData text(ByteString utf8) {
    return StringData.fromBytes(utf8.toByteArray());
  }

  private static DecimalData decimal(long unscaled) {
    return DecimalData.fromUnscaledLong(unscaled, Decimals.PRECISION, Decimals.SCALE);
  }

  private static MapData extra(MarketEvent in) {
    Map<StringData, StringData> extra = new LinkedHashMap<>();
    for (int i = 0; i < in.getExtraCount(); i += 2) {
      extra.put(StringData.fromString(in.getExtra(i)), StringData.fromString(in.getExtra(i + 1)));
    }

    return new GenericMapData(extra);
  }

  private static ArrayData flags(MarketEvent in) {
    return new GenericArrayData(in.getFlagsList().stream().map(StringData::fromString).toArray());
  }
}
