package io.tapelake.deploy;

import io.tapelake.access.PolicyFile;
import io.tapelake.audit.AuditEvent;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Applies the policy whenever it is edited. It runs in Trino's process, for as long as that does.
 */
final class PolicyWatch {
  private static final Logger LOG = LoggerFactory.getLogger(PolicyWatch.class);
  private static final String SOURCE = "trino";

  private final Home home;
  // As Trino started with them, so that a slip in that file cannot keep a user from being removed.
  private final Settings settings;
  private String seen;
  private String applied = "";
  private String failure = "";

  PolicyWatch(Home home) {
    this.home = home;
    this.settings = home.settings();
    this.seen = stamp();
  }

  public static void main(String[] args) throws InterruptedException {
    PolicyWatch watch = new PolicyWatch(Home.at(Path.of(args[0])));
    while (true) {
      watch.look();
      TimeUnit.MILLISECONDS.sleep(250);
    }
  }

  /** Acts once the files have stood still since the last look, as an editor may write in steps. */
  void look() {
    String before = seen;
    this.seen = stamp();
    if (!seen.equals(before) || seen.equals(applied)) {
      return;
    }

    try {
      new Policies(home, settings, SOURCE).applyOrKeep().ifPresent(this::report);
      this.applied = seen;
      this.failure = "";
    } catch (RuntimeException e) {
      if (!failure.equals(seen)) {
        LOG.error("Cannot apply the policy, and will keep trying", e);
      }

      this.failure = seen;
    }
  }

  private void report(String fault) {
    LOG.warn("{}", fault);
    AuditEvent event =
        new AuditEvent(
            Audits.operator(),
            "CHANGE",
            "policy.yaml",
            AuditEvent.Outcome.REFUSED,
            Map.of("reason", fault));
    Audits.spool(home, SOURCE).ifPresent(spool -> spool.record(event));
  }

  private String stamp() {
    return PolicyFile.stamp(home.policyFile()) + PolicyFile.stamp(PasswordFile.of(home));
  }
}
