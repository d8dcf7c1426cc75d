package io.tapelake.detection;

/** Running counts of order messages, of one owner, of the firm or of the market. */
final class Traffic implements Stored {
  private static final long GRAIN_NS = 5 * Times.MILLISECOND;
  private static final long MEMORY_NS = Times.MINUTE;

  final Series messages = new Series(GRAIN_NS, 0);

  /** Cancels and replaces. */
  final Series withdrawals = new Series(GRAIN_NS, 0);

  final Sizes sizes = new Sizes();
  private long firstNs = Times.NEVER;

  void entered(long nowNs, long size) {
    firstNs = Math.min(firstNs, nowNs);
    messages.add(nowNs, 1);
    sizes.add(size);
  }

  void withdrew(long nowNs) {
    firstNs = Math.min(firstNs, nowNs);
    messages.add(nowNs, 1);
    withdrawals.add(nowNs, 1);
  }

  long firstNs() {
    return firstNs;
  }

  void forget(long nowNs) {
    messages.forgetBefore(nowNs - MEMORY_NS);
    withdrawals.forgetBefore(nowNs - MEMORY_NS);
  }

  int size() {
    return messages.size() + withdrawals.size();
  }

  @Override
  public void transfer(Archive archive) {
    messages.transfer(archive);
    withdrawals.transfer(archive);
    sizes.transfer(archive);
    firstNs = archive.number(firstNs);
  }
}
