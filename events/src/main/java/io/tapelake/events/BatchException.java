package io.tapelake.events;

/** A Kafka record is no valid batch. The message is the cause, in lower case. */
public class BatchException extends TapelakeException {
  BatchException(String message) {
    super(message);
  }

  static BatchException notProtobuf() {
    return new BatchException("it is not a protobuf EventBatch");
  }

  /** The batch may be valid, but only a later release can tell. */
  public static final class NewerContract extends BatchException {
    NewerContract(String message) {
      super(message);
    }
  }
}
