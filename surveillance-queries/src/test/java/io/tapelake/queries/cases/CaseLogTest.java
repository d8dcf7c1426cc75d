package io.tapelake.queries.cases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapelake.catalog.CatalogServer;
import io.tapelake.events.TapelakeException;
import io.tapelake.queries.IdempotentLog;
import io.tapelake.queries.Sight;
import io.tapelake.tables.Lake;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.expressions.Expressions;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CaseLogTest {
  private static final int LATEST = Integer.MAX_VALUE;

  @TempDir static Path folder;
  private static CatalogServer server;
  private static Lake lake;

  private final String alert = UUID.randomUUID().toString();

  @BeforeAll
  static void start() throws IOException {
    server = CatalogServer.start(folder, 0, Map.of("test", "secret"));
    lake = Lake.open(server.settings("test"));
    lake.catalog().createNamespace(Namespace.of(Lake.SCHEMA));
    Cases.createTables(lake);
    Cases.createTables(lake);
  }

  @AfterAll
  static void stop() throws IOException {
    lake.close();
    server.close();
  }

  @Test
  void keepsEachStepWithTheStateThatItLeft() {
    String id = open(log()).caseId();
    act(id, Change.assign("first"));
    assertRefused(() -> act(id, Change.assign("second")), "is assigned to first");
    assertRefused(() -> act(id, Change.reopen("why")), "is not closed");
    act(id, Change.escalate("=1+1", "O'NEIL"));
    assertRefused(() -> act(id, Change.escalate("again", null)), "already escalated");
    act(id, Change.close("reported"));
    assertRefused(() -> act(id, Change.reassign("late")), "is closed");
    act(id, Change.comment("afterwards"));
    act(id, Change.reopen("new facts"));
    Step last = log().act(id, 1, Change.addAlerts(List.of(alert + 2)), "FX", Request.by("one"));

    assertThat(history(id))
        .extracting(
            step ->
                "%d %s %s %s %s"
                    .formatted(
                        step.step(),
                        step.action(),
                        step.state().status(),
                        step.state().assignee(),
                        step.note()))
        .containsExactly(
            "1 OPEN OPEN null null",
            "2 ASSIGN OPEN first null",
            "3 ESCALATE ESCALATED O'NEIL =1+1",
            "4 CLOSE CLOSED O'NEIL reported",
            "5 COMMENT CLOSED O'NEIL afterwards",
            "6 REOPEN OPEN O'NEIL new facts",
            "7 ADD_ALERTS OPEN O'NEIL null");
    assertThat(history(id)).endsWith(last);
    assertThat(last.state().alertIds()).containsExactly(alert, alert + 2);
    assertThat(last.state().desk()).isNull();
  }

  @Test
  void twoWhoOpenAtOnceGetACaseEachUnlessTheAlertIsTheSame() {
    List<Step> rivals = new ArrayList<>();
    Step mine =
        open(
            racing(() -> rivals.add(log().open(List.of(alert + 2), null, "t", Request.by("two")))));
    assertThat(mine.caseId()).isNotEqualTo(rivals.get(0).caseId());

    List<String> same = List.of(alert + 3);
    assertRefused(
        () ->
            racing(() -> log().open(same, null, "t", Request.by("two")))
                .open(same, null, "t", Request.by("one")),
        "is already in CASE-");
  }

  @Test
  void ofTwoAtOnceBothCommentButOnlyOneDecides() {
    String id = open(log()).caseId();
    racing(() -> act(id, Change.comment("theirs")))
        .act(id, 1, Change.assign("me"), null, Request.by("one"));
    racing(() -> act(id, Change.reassign("them")))
        .act(id, 3, Change.comment("mine"), null, Request.by("one"));
    assertRefused(
        () ->
            racing(() -> act(id, Change.escalate("serious", null)))
                .act(id, 5, Change.close("harmless"), null, Request.by("one")),
        "two has changed it meanwhile, with ESCALATE at step 6");

    assertThat(history(id))
        .extracting(step -> step.step() + " " + step.action())
        .containsExactly(
            "1 OPEN", "2 COMMENT", "3 ASSIGN", "4 REASSIGN", "5 COMMENT", "6 ESCALATE");
  }

  @Test
  void aLostReplyALateCommitAndARepeatedRequestDoubleNothing() {
    CaseLog losing =
        around(
            commit -> {
              commit.run();
              throw new CommitStateUnknownException(new IOException("lost reply"));
            });
    String id = open(losing).caseId();
    Request request = Request.by("one");
    Step closed = losing.act(id, 1, Change.close("done"), null, request);
    assertThat(log().act(id, 1, Change.close("done"), null, request)).isEqualTo(closed);
    assertRefused(
        () -> log().act(id, 2, Change.comment("other"), null, request), "another request has had");

    // The first commit lands only once its retry has passed every check.
    List<Runnable> commits = new ArrayList<>();
    around(
            commit -> {
              commits.add(commit);
              if (commits.size() == 1) {
                throw new CommitStateUnknownException(new IOException("timeout"));
              }

              commits.forEach(Runnable::run);
            })
        .act(id, 2, Change.comment("once"), null, Request.by("one"));

    assertThat(commits).hasSize(2);
    assertThat(history(id))
        .extracting(Step::action)
        .containsExactly(Action.OPEN, Action.CLOSE, Action.COMMENT);
  }

  @Test
  void aCaseOfSeveralDesksIsOnlyForThoseWhoSeeAll() {
    CaseLog limited =
        new CaseLog(table(), Clock.systemUTC(), new Sight(List.of("CASH", "FX"), false));
    Request request = Request.by("one");
    String id = open(limited).caseId();
    Change widen = Change.addAlerts(List.of(alert + 2));
    assertRefused(() -> limited.act(id, 1, widen, "FX", request), "alerts of several desks");
    assertRefused(() -> limited.open(List.of(alert + 3), null, "t", request), "several desks");

    log().act(id, 1, widen, "FX", Request.by("two"));
    act(id, Change.assign("someone"));
    assertRefused(() -> limited.act(id, 1, Change.close("x"), null, request), "passed to those");
    assertRefused(() -> limited.open(List.of(alert + 2), "FX", "t", request), "in one for those");
    assertThat(history(id)).hasSize(3);
  }

  @Test
  void refusesWhatIsEmptyTooLongOrUnknown() {
    assertRefused(() -> Change.close(" "), "reason: it is empty");
    assertRefused(() -> Change.comment("x".repeat(20_001)), "longer than 20000");
    assertRefused(() -> Request.by("a\nb"), "control character");
    assertRefused(() -> act("CASE-0", Change.comment("x")), "Cannot find case CASE-0");
  }

  private Step open(CaseLog log) {
    return log.open(List.of(alert), "CASH", "A title", Request.by("one"));
  }

  private static void act(String id, Change change) {
    log().act(id, LATEST, change, null, Request.by("two"));
  }

  private static List<Step> history(String id) {
    return new IdempotentLog(Cases.HISTORY, table())
        .read(Expressions.equal("case_id", id)).stream()
            .map(row -> Step.of(row::getField))
            .sorted(Comparator.comparingInt(Step::step))
            .toList();
  }

  private static void assertRefused(ThrowingCallable call, String why) {
    assertThatThrownBy(call).isInstanceOf(TapelakeException.class).hasMessageContaining(why);
  }

  private static Table table() {
    return lake.catalog().loadTable(Lake.identifier(Cases.HISTORY));
  }

  private static CaseLog log() {
    return new CaseLog(table(), Clock.systemUTC(), Sight.ALL);
  }

  /** The rival acts once, after all of the first try's checks have passed. */
  private static CaseLog racing(Runnable rival) {
    AtomicBoolean isFirst = new AtomicBoolean(true);
    return around(
        commit -> {
          if (isFirst.getAndSet(false)) {
            rival.run();
          }

          commit.run();
        });
  }

  private static CaseLog around(Consumer<Runnable> aroundCommit) {
    TableOperations real = ((HasTableOperations) table()).operations();
    InvocationHandler handler =
        (proxy, method, args) -> {
          if (!method.getName().equals("commit")) {
            return method.invoke(real, args);
          }

          aroundCommit.accept(() -> real.commit((TableMetadata) args[0], (TableMetadata) args[1]));
          return null;
        };
    TableOperations operations =
        (TableOperations)
            Proxy.newProxyInstance(
                TableOperations.class.getClassLoader(),
                new Class<?>[] {TableOperations.class},
                handler);
    return new CaseLog(new BaseTable(operations, Cases.HISTORY), Clock.systemUTC(), Sight.ALL);
  }
}
