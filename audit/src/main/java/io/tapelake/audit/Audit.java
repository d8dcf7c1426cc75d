package io.tapelake.audit;

/** Takes events for the table {@code audit}. */
@FunctionalInterface
public interface Audit extends AutoCloseable {
  /** Returns once the event cannot be lost, and throws otherwise. Any thread may call it. */
  void record(AuditEvent event);

  @Override
  default void close() {}
}
