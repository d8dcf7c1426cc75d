package io.tapelake.executions;

import static io.tapelake.executions.Rows.DAY;
import static io.tapelake.executions.Rows.bust;
import static io.tapelake.executions.Rows.correction;
import static io.tapelake.executions.Rows.fill;
import static io.tapelake.executions.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.executions.Rows.Row;
import java.util.List;
import org.apache.iceberg.data.Record;
import org.junit.jupiter.api.Test;

/** What busts, corrections and copies do to fills. */
class AmendmentsTest {
  private static final String OUCH = "channel=ouch protocol=OUCH4.2 account= match_id=77";

  private final Books books = Books.inMemory();

  @Test
  void aChainOfCorrectionsEndsAtItsLastLinkEvenWithOneTime() {
    books.load(correction("C2", "Z1", "last_price=12 last_quantity= account=B"));
    books.load(fill("E", ""));
    assertThat(books.fills()).containsExactly("E 100@10");

    books.load(correction("Z1", "E", "last_price=11 last_quantity=90"));
    assertThat(books.fills()).containsExactly("E 90@12");
    assertThat(books.rows().get(0).getField("correction_exec_id")).isEqualTo("C2");
    assertThat(books.rows().get(0).getField("account")).isEqualTo("B");
  }

  @Test
  void correctionsThatKeepTheFillsIdApplyInOrderOfTime() {
    books.load(fill("E", ""), correction("E", "E", "second=2 last_price=12"));
    books.load(correction("E", "E", "second=1 last_price=11"));

    assertThat(books.fills()).containsExactly("E 100@12");
  }

  @Test
  void aBustInItsFillsCommitOrBeforeItNeedsNoDelete() {
    books.load(bust("early", ""), fill("same", ""), bust("same", ""), fill("kept", ""));
    books.load(fill("early", ""));

    assertThat(books.fills()).containsExactly("kept 100@10");
    assertThat(books.executions().currentSnapshot().summary())
        .containsEntry("total-delete-files", "0");
  }

  @Test
  void aBustOfACorrectionOfAnEarlierDayIsAnEqualityDeleteThatTimeTravelSeesPast() {
    books.load(fill("E", ""), correction("C", "E", "day=1 last_price=11"));
    long before = books.executions().currentSnapshot().snapshotId();
    books.load(bust("C", "day=5"));

    assertThat(books.fills()).isEmpty();
    assertThat(books.fillsAt(before)).containsExactly("E 100@11");
    assertThat(books.executions().currentSnapshot().summary())
        .containsEntry("added-equality-deletes", "1");
  }

  @Test
  void equalExecIdsAreOtherFillsAndOnlyTheNamedOneIsBusted() {
    books.load(
        fill("1", ""),
        fill("1", "venue=XLON"),
        fill("1", "day=1 order=2"),
        fill("1", "side=SELL order=3"),
        fill("1", "venue= channel=brokerA order=4"),
        fill("1", "venue= channel=brokerB order=5"),
        fill("1", "venue= channel=brokerB order=5 symbol=OTHER"));
    assertThat(books.rows()).hasSize(7);

    books.load(bust("1", "day=1"), bust("1", "venue= channel=brokerB order=5"));
    assertThat(books.rows())
        .extracting(row -> row.getField("order_id") + " " + row.getField("venue"))
        .containsExactlyInAnyOrder(
            "session/1 XLON",
            "session/2 XNAS",
            "session/3 XNAS",
            "brokerA/4 null",
            "brokerB/5 null");
  }

  @Test
  void aBustMovesToTheFillThatFitsItBetter() {
    books.load(fill("1", "day=-7 last_price=7"), bust("1", "order="));
    assertThat(books.fills()).isEmpty();

    books.load(fill("1", "order=2"));
    assertThat(books.fills()).containsExactly("1 100@7");
  }

  @Test
  void anAmbiguousReferenceChangesNothingAndFlagsItsCandidates() {
    books.load(fill("1", ""), fill("1", "venue=XLON order=2"));
    books.load(bust("1", "venue= order="));

    assertThat(books.fills())
        .containsExactly("1 100@10 AMBIGUOUS_REFERENCE", "1 100@10 AMBIGUOUS_REFERENCE");
    assertThat(books.updater(100).unmatched(DAY))
        .singleElement()
        .satisfies(reference -> assertThat(reference.candidates()).hasSize(2));
  }

  @Test
  void aReferenceToNothingOrToAnotherBrokersFillIsListed() {
    books.load(
        fill("1", "venue="),
        fill("old", "day=-91"),
        bust("1", "venue= channel=other order=2"),
        bust("old", ""),
        correction("X", "Y", ""),
        correction("Y", "X", ""));

    assertThat(books.fills()).containsExactly("1 100@10", "old 100@10");
    assertThat(books.updater(100).unmatched(DAY))
        .extracting(UnmatchedReference::refExecId)
        .containsExactlyInAnyOrder("1", "old", "X", "Y");
  }

  @Test
  void copiesGiveOneRowWhicheverCameFirst() {
    Row session = fill("77/ouch/T", OUCH);
    Row drop = fill("D", "channel=drop match_id=77 order=9 venue= desk=CASH");
    books.load(session);
    books.load(drop);
    Books reversed = Books.inMemory();
    reversed.load(drop);
    reversed.load(session);

    for (Books each : List.of(books, reversed)) {
      Record row = each.rows().get(0);
      assertThat(each.fills()).containsExactly("77/ouch/T 100@10");
      assertThat(row.getField("fill_id")).isEqualTo(books.rows().get(0).getField("fill_id"));
      assertThat(List.of(row.getField("venue"), row.getField("account"), row.getField("desk")))
          .containsExactly("XNAS", "A", "CASH");
      assertThat(each.updater(1).fills(DAY).get(0).channels()).containsExactly("drop", "ouch");
    }
  }

  @Test
  void aDropCopysBustReachesAFillSeenOnlyOverOuch() {
    books.load(fill("77/ouch/T", OUCH), fill("77/ouch/U", OUCH + " side=SELL order=2"));
    books.load(bust("D", "channel=drop match_id=77 order=9"));

    assertThat(books.fills()).containsExactly("77/ouch/U 100@10");
  }

  @Test
  void onlyFillsAddQuantityEvenWithNoIds() {
    books.load(row("event_type=TRADE_REPORT exec_id=T"), fill("", ""), fill("", ""));

    assertThat(books.fills()).containsExactly("null 100@10", "null 100@10");
  }
}
