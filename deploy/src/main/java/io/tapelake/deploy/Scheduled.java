package io.tapelake.deploy;

/**
 * The processes that maintain the local stack. They are apart from the servers, so that a rewrite's
 * memory or crash is its own.
 */
enum Scheduled implements Daemon {
  /** Stays, and looks for work. */
  SCHEDULER("scheduler", "the scheduler"),
  /** Started when there is work, and ends with it. */
  RUN("maintain", "a run of `maintain`");

  private final String id;
  private final String title;

  Scheduled(String id, String title) {
    this.id = id;
    this.title = title;
  }

  @Override
  public String id() {
    return id;
  }

  @Override
  public String title() {
    return title;
  }
}
