package io.tapelake.compaction;

import io.tapelake.jobs.Leftovers;
import java.io.IOException;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.iceberg.util.SerializableFunction;
import org.jspecify.annotations.Nullable;

/** Runs a {@link Stage} in Flink, whose streams carry its input as A and its output as B. */
final class StageOperator<A, I, O, B> extends AbstractStreamOperator<B>
    implements OneInputStreamOperator<A, B>, BoundedOneInput {
  private final Stage.Factory<I, O> factory;
  private final SerializableFunction<A, I> unwrap;
  private final SerializableFunction<O, B> wrap;
  private transient @Nullable Stage<I, O> stage;

  StageOperator(
      Stage.Factory<I, O> factory,
      SerializableFunction<A, I> unwrap,
      SerializableFunction<O, B> wrap) {
    this.factory = factory;
    this.unwrap = unwrap;
    this.wrap = wrap;
  }

  @Override
  public void open() {
    Leftovers.endWithJob(getRuntimeContext());
  }

  @Override
  public void processElement(StreamRecord<A> input) throws IOException {
    stage().accept(unwrap.apply(input.getValue()), this::emit);
  }

  @Override
  public void endInput() throws IOException {
    stage().finish(this::emit);
  }

  @Override
  public void close() throws Exception {
    try (Stage<I, O> unused = stage) {
      super.close();
    }
  }

  private Stage<I, O> stage() {
    if (stage == null) {
      this.stage = factory.create();
    }

    return stage;
  }

  private void emit(O value) {
    output.collect(new StreamRecord<>(wrap.apply(value)));
  }
}
