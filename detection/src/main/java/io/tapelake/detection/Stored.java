package io.tapelake.detection;

/** A part of an engine's state. */
interface Stored {
  /**
   * Passes each field through the archive, which either writes it or replaces it with what it
   * reads. The order of the calls is the stored format: to change it, raise {@link Archive#VERSION}
   * and branch on {@link Archive#version()}.
   */
  void transfer(Archive archive);
}
