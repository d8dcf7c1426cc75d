package io.tapelake.compaction;

import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.util.function.Consumer;

/** A step of a rewrite, which runs the same in a Flink task and by itself. */
interface Stage<I, O> extends Closeable {
  /** Makes a stage where it is to run. */
  interface Factory<I, O> extends Serializable {
    Stage<I, O> create();
  }

  void accept(I input, Consumer<O> output) throws IOException;

  /** Called after the last input. */
  void finish(Consumer<O> output) throws IOException;

  @Override
  default void close() throws IOException {}
}
