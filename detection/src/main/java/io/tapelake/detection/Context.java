package io.tapelake.detection;

/** What all symbols of an engine are given. */
final class Context {
  final Thresholds thresholds;
  final Reference reference;
  final Alert.Source source;
  final Engine.Listener output;
  long lateEvents;

  Context(Thresholds thresholds, Reference reference, Alert.Source source, Engine.Listener output) {
    this.thresholds = thresholds;
    this.reference = reference;
    this.source = source;
    this.output = output;
  }
}
