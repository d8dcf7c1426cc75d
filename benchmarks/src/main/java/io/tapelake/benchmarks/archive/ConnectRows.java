package io.tapelake.benchmarks.archive;

import com.google.protobuf.InvalidProtocolBufferException;
import io.tapelake.benchmarks.proto.MarketEvent;
import io.tapelake.events.Decimals;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.util.DateTimeUtil;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.storage.Converter;
import org.jspecify.annotations.Nullable;

/**
 * Connect's only code of its own: protobuf to a map, which unlike a {@code Struct} checks no value
 * against a schema. It is public for Connect to make.
 */
public final class ConnectRows implements Converter {
  static final String STORED_TOPIC = "stored-topic";

  private String storedTopic = "";

  @Override
  public void configure(Map<String, ?> config, boolean isKey) {
    this.storedTopic = String.valueOf(config.get(STORED_TOPIC));
  }

  @Override
  public ConfigDef config() {
    return new ConfigDef();
  }

  @Override
  public byte[] fromConnectData(String topic, Schema schema, Object value) {
    throw new DataException("Cannot write events: this converter is for a sink");
  }

  @Override
  public SchemaAndValue toConnectData(String topic, byte[] value) {
    try {
      return new SchemaAndValue(null, row(MarketEvent.parseFrom(value)));
    } catch (InvalidProtocolBufferException e) {
      throw new DataException("Cannot read an event from " + topic, e);
    }
  }

  private Map<String, Object> row(MarketEvent in) {
    Map<String, Object> row = new HashMap<>(64);
    if (in.hasTsNs()) {
      row.put("ts", DateTimeUtil.timestamptzFromMicros(Math.floorDiv(in.getTsNs(), 1000)));
      row.put("ts_ns", in.getTsNs());
    }

    put(row, "trading_date", in.hasTradingDate() ? in.getTradingDate() : null);
    put(row, "venue", in.hasVenue() ? in.getVenue().toStringUtf8() : null);
    put(row, "symbol", in.hasSymbol() ? in.getSymbol().toStringUtf8() : null);
    put(row, "event_type", in.hasEventType() ? in.getEventType().toStringUtf8() : null);
    put(row, "side", in.hasSide() ? in.getSide().toStringUtf8() : null);
    put(row, "price", in.hasPrice() ? decimal(in.getPrice()) : null);
    put(row, "quantity", in.hasQuantity() ? decimal(in.getQuantity()) : null);
    put(row, "leaves_quantity", in.hasLeavesQuantity() ? decimal(in.getLeavesQuantity()) : null);
    put(row, "venue_order_id", in.hasVenueOrderId() ? in.getVenueOrderId() : null);
    put(
        row,
        "previous_venue_order_id",
        in.hasPreviousVenueOrderId() ? in.getPreviousVenueOrderId() : null);
    put(row, "match_id", in.hasMatchId() ? in.getMatchId() : null);
    put(row, "resting_price", in.hasRestingPrice() ? decimal(in.getRestingPrice()) : null);
    put(row, "printable", in.hasPrintable() ? in.getPrintable() : null);
    put(row, "participant", in.hasParticipant() ? in.getParticipant().toStringUtf8() : null);
    put(row, "cross_type", in.hasCrossType() ? in.getCrossType().toStringUtf8() : null);
    put(row, "paired_quantity", in.hasPairedQuantity() ? decimal(in.getPairedQuantity()) : null);
    put(row, "near_price", in.hasNearPrice() ? decimal(in.getNearPrice()) : null);
    put(row, "far_price", in.hasFarPrice() ? decimal(in.getFarPrice()) : null);
    put(row, "status", in.hasStatus() ? in.getStatus().toStringUtf8() : null);
    put(row, "currency", in.hasCurrency() ? in.getCurrency().toStringUtf8() : null);
    put(row, "source_symbol", in.hasSourceSymbol() ? in.getSourceSymbol().toStringUtf8() : null);
    put(row, "message_type", in.hasMessageType() ? in.getMessageType().toStringUtf8() : null);
    put(row, "stock_locate", in.hasStockLocate() ? in.getStockLocate() : null);
    put(row, "tracking_number", in.hasTrackingNumber() ? in.getTrackingNumber() : null);
    put(row, "sequence", in.hasSequence() ? in.getSequence() : null);
    put(row, "ingress_ns", in.hasIngressNs() ? in.getIngressNs() : null);
    row.put("extra", in.getExtraCount() == 0 ? Map.of() : extra(in));
    row.put("flags", in.getFlagsList());
    row.put("channel", in.getChannel().toStringUtf8());
    row.put("publish_ns", in.getPublishNs());
    row.put("kafka_topic", storedTopic);
    row.put("kafka_partition", in.getKafkaPartition());
    row.put("kafka_offset", in.getKafkaOffset());
    return row;
  }

  private static void put(Map<String, Object> row, String column, @Nullable Object value) {
    if (value != null) {
      row.put(column, value);
    }
  }

  private static BigDecimal decimal(long unscaled) {
    return BigDecimal.valueOf(unscaled, Decimals.SCALE);
  }

  private static Map<String, String> extra(MarketEvent in) {
    Map<String, String> extra = new HashMap<>();
    for (int i = 0; i < in.getExtraCount(); i += 2) {
      extra.put(in.getExtra(i), in.getExtra(i + 1));
    }

    return extra;
  }
}
