package io.tapelake.jobs.live;

import io.tapelake.alerting.LakeReference;
import io.tapelake.catalog.CatalogSettings;
import io.tapelake.detection.Alert;
import io.tapelake.detection.Engine;
import io.tapelake.detection.Measure;
import io.tapelake.detection.Thresholds;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.jobs.Leftovers;
import io.tapelake.reference.Reference;
import io.tapelake.tables.Lake;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.metrics.Counter;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.IOUtils;

/**
 * Runs each shard's detectors on the heap, and copies them into keyed state for each checkpoint. A
 * state access for each event would cost more than the detectors do.
 */
@SuppressWarnings("NullAway.Init") // Flink calls open() before anything else.
final class DetectOperator extends AbstractStreamOperator<Void>
    implements OneInputStreamOperator<ShardRecord, Void> {
  private final KafkaSettings kafka;
  private final CatalogSettings catalog;
  private final LiveSettings settings;

  private transient Lake lake;
  private transient LakeReference reference;
  private transient Thresholds thresholds;
  private transient ValueState<byte[]> stored;
  private transient Map<Integer, ShardState> shards;
  private transient List<Alert> raised;
  private transient AlertOutput alerts;
  private transient MeasureOutput measures;
  private transient Counter late;
  private transient ShardLag lag;
  private transient volatile long stateBytes;

  DetectOperator(KafkaSettings kafka, CatalogSettings catalog, LiveSettings settings) {
    this.kafka = kafka;
    this.catalog = catalog;
    this.settings = settings;
  }

  @Override
  public void open() throws Exception {
    Leftovers.endWithJob(getRuntimeContext());
    this.shards = new HashMap<>();
    this.raised = new ArrayList<>();
    this.thresholds = Thresholds.parse(settings.thresholds(), "the job's settings");
    this.stored =
        getPartitionedState(
            new ValueStateDescriptor<>("shard", BytePrimitiveArraySerializer.INSTANCE));
    this.late = getMetricGroup().counter("lateEvents");
    this.lag = new ShardLag();
    getMetricGroup().gauge("lagMillis", () -> lag.millis(System.currentTimeMillis()));
    getMetricGroup().gauge("stateBytes", () -> stateBytes);
    this.lake = Lake.open(catalog);
    this.reference = new LakeReference(Reference.following(lake));
    this.alerts = new AlertOutput(kafka);
    this.measures = new MeasureOutput(kafka, settings.redisUrl());
  }

  @Override
  public void processElement(StreamRecord<ShardRecord> element) throws IOException {
    ShardRecord record = element.getValue();
    ShardState shard = shards.get(record.shard());
    if (shard == null) {
      shard = open(record.shard());
      shards.put(record.shard(), shard);
    }

    late.inc(shard.accept(record));
    alerts.send(record.shard(), raised);
    raised.clear();
    measures.send();
    lag.reached(record.shard(), record.millis());
  }

  @Override
  public void prepareSnapshotPreBarrier(long checkpointId) throws Exception {
    // A restore from this checkpoint would not raise these again.
    alerts.flush();
    measures.flush();
    long bytes = 0;
    for (Map.Entry<Integer, ShardState> shard : shards.entrySet()) {
      byte[] state = shard.getValue().toBytes();
      setCurrentKey(shard.getKey());
      stored.update(state);
      bytes += state.length;
    }

    this.stateBytes = bytes;
  }

  @Override
  public void close() throws Exception {
    IOUtils.closeAll(alerts, measures, lake, super::close);
  }

  private ShardState open(int number) throws IOException {
    Engine.Listener output =
        new Engine.Listener() {
          @Override
          public void alert(Alert alert) {
            raised.add(alert);
          }

          @Override
          public void measure(Measure measure) {
            measures.add(measure);
          }
        };
    ShardState shard =
        new ShardState(
            new Engine(thresholds, reference, Alert.Source.LIVE, output), settings.maxWait());
    byte[] state = stored.value();
    if (state != null) {
      shard.restore(state);
    }

    alerts.open(number);
    return shard;
  }
}
