package io.tapelake.health;

/** Reports that only a lake in trouble would give. */
public final class TestReports {
  private TestReports() {}

  /** A FIX channel has a gap, and an account is unmapped. */
  public static Report naming(String channel, String account) {
    Report report = new Report();
    report.add(new Row(Kind.CHANNEL, channel)).set(Figure.POSITION, Long.MAX_VALUE);
    report.add(new Row(Kind.CHANNEL, "http/" + account));
    Row gap = report.add(new Row(Kind.GAP, channel)).set(Figure.MISSING, 3L);
    report.fail(gap, Check.GAP, "Channel " + channel + " lacks 3 messages.");
    Row unmapped = report.add(new Row(Kind.UNMAPPED, "accounts")).set(Figure.EXAMPLES, account);
    report.fail(unmapped, Check.UNMAPPED, "The reference data lacks " + account + ".");
    return report;
  }
}
