package io.tapelake.benchmarks.archive;

/** What runs a contender's jobs, one after another, inside its JVM. */
interface Engine {
  /** Returns once the job's tasks are running. */
  void start(Setup setup) throws Exception;

  void stop() throws Exception;
}
