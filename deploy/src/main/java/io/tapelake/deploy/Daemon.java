package io.tapelake.deploy;

/** A process of the stack. It has a pid file, a log and a working folder in the home. */
interface Daemon {
  /** The name in files and tables. */
  String id();

  /** The name in the middle of a sentence. */
  String title();
}
