package io.tapelake.jobs.live;

import io.tapelake.detection.Engine;
import io.tapelake.events.TapelakeException;
import java.io.IOException;
import java.time.Duration;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;

/** One shard's merge and detectors, and the form in which checkpoints and savepoints hold them. */
final class ShardState {
  private static final int VERSION = 1;

  private final Engine engine;
  private final Merge merge;

  ShardState(Engine engine, Duration maxWait) {
    this.engine = engine;
    this.merge = new Merge(maxWait);
  }

  /** Returns how many events came too late for the rules. */
  long accept(ShardRecord record) {
    long before = engine.lateEvents();
    // A backlog has no ticks, so waits that had ended before this record must end here.
    step(ShardRecord.tick(record.shard(), record.millis()));
    if (record.value() != null) {
      step(record);
    }

    return engine.lateEvents() - before;
  }

  byte[] toBytes() throws IOException {
    byte[] detectors = engine.snapshot();
    DataOutputSerializer out = new DataOutputSerializer(detectors.length + 1024);
    out.writeInt(VERSION);
    out.writeInt(detectors.length);
    out.write(detectors);
    merge.write(out);
    return out.getCopyOfBuffer();
  }

  void restore(byte[] bytes) throws IOException {
    DataInputDeserializer in = new DataInputDeserializer(bytes);
    if (in.readInt() > VERSION) {
      throw new TapelakeException("Cannot restore the live job's state: a later release wrote it.");
    }

    byte[] detectors = new byte[in.readInt()];
    in.readFully(detectors);
    engine.restore(detectors);
    merge.read(in);
  }

  private void step(ShardRecord record) {
    merge.add(record);
    engine.advance(merge.release(engine::accept));
  }
}
