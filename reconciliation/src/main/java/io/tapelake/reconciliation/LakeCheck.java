package io.tapelake.reconciliation;

import io.tapelake.events.Column;
import io.tapelake.events.EventTable;
import java.time.LocalDate;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/** Compares each transaction's receipts with its rows. */
final class LakeCheck {
  private final Cut cut;
  private final Scope scope;
  private final Predicate<Transaction.Key> withdrawn;
  private final Accounts accounts;
  private final Findings findings;
  private final Expression receiptFilter;
  private long split;

  LakeCheck(Cut cut, Scope scope, Predicate<Transaction.Key> withdrawn, Accounts accounts) {
    this.cut = cut;
    this.scope = scope;
    this.withdrawn = withdrawn;
    this.accounts = accounts;
    this.findings = new Findings(cut);
    this.receiptFilter = Expressions.and(scope.channelFilter(), scope.dayFilter());
  }

  /**
   * Goes through publish time in windows, so that years of receipts need not fit in memory.
   *
   * @param windowReceipts roughly how many a window has
   * @return how many transactions were passed over because a part of each is disposed of
   */
  long run(int windowReceipts) {
    long from = Long.MIN_VALUE;
    for (long next : count(windowReceipts)) {
      compare(from, next - 1);
      from = next;
    }

    compare(from, Long.MAX_VALUE);
    findings.differences(fault -> true).forEach(accounts::add);
    accounts.all().forEach(account -> new Gaps(cut, withdrawn, account).check());
    return split;
  }

  /** Adds up the receipts, and returns where each window but the first starts. */
  private List<Long> count(int windowReceipts) {
    Histogram times = new Histogram();
    Map<Account.Key, Ranges> wrong = new TreeMap<>();
    cut.receipts(
        receiptFilter,
        receipt -> {
          if (!scope.has(receipt)) {
            return;
          }

          times.add(receipt.publishNs());
          Account account = accounts.of(receipt.channel(), receipt.day());
          if (withdrawn.test(receipt.key())) {
            account.addWithdrawn(receipt);
          } else {
            account.add(receipt);
          }

          if (!receipt.addsUp()) {
            wrong
                .computeIfAbsent(account.key, key -> new Ranges())
                .add(receipt.first(), receipt.last());
          }
        });
    wrong.forEach(
        (key, messages) ->
            accounts
                .of(key)
                .differ(
                    Difference.Kind.RECEIPTS,
                    "the messages received are not the sum of their outcomes"
                        + (messages.isEmpty() ? "." : ", among " + messages + ".")));
    return times.boundaries(windowReceipts);
  }

  private void compare(long from, long to) {
    String published = Column.PUBLISH_NS.columnName();
    Expression window =
        Expressions.and(
            Expressions.greaterThanOrEqual(published, from),
            Expressions.lessThanOrEqual(published, to));
    if (from <= 0 && to >= 0) {
      window = Expressions.or(window, Expressions.isNull(published));
    }

    Transactions transactions = new Transactions(cut);
    cut.receipts(
        Expressions.and(receiptFilter, window),
        receipt -> {
          if (scope.has(receipt) && receipt.publishNs() >= from && receipt.publishNs() <= to) {
            transactions.add(receipt);
          }
        });

    // A row's day need not be its receipt's, and a row with no receipt has only its own.
    Expression filter =
        Expressions.or(transactions.filter(), Expressions.and(receiptFilter, window));
    Set<Transaction.Key> strays = new HashSet<>();
    for (EventTable table : Transactions.TABLES) {
      cut.table(table)
          .scan(
              filter,
              Transactions.columns(table),
              row -> {
                Transaction found = transactions.of(row);
                if (found == null && row.publishNs() >= from && row.publishNs() <= to) {
                  found = stray(row, transactions, strays);
                }

                if (found != null) {
                  found.add(table, row);
                }
              });
    }

    dropOtherDays(transactions, strays);
    for (Transaction found : transactions.all()) {
      accounts.of(found.key.channel(), found.day).add(found);
      if (cut.disposals().splits(found.key.channel(), found.key.publishNs())) {
        this.split++;
      } else if (withdrawn.test(found.key)) {
        findings.judgeWithdrawn(found);
      } else {
        findings.judge(found);
      }
    }
  }

  private @Nullable Transaction stray(
      Chunk row, Transactions transactions, Set<Transaction.Key> strays) {
    LocalDate day = Scope.day(row, row.publishNs());
    if (!scope.has(day)
        || !scope.has(row.channel())
        || cut.disposals().takes(day, row.publishNs())) {
      return null;
    }

    Transaction.Key key = new Transaction.Key(row.channel(), row.publishNs());
    strays.add(key);
    return transactions.open(key, day);
  }

  private void dropOtherDays(Transactions transactions, Set<Transaction.Key> strays) {
    if (!strays.isEmpty() && !scope.hasAllDays()) {
      cut.receipts(
          Transaction.Key.filter(strays),
          receipt -> {
            if (strays.contains(receipt.key())) {
              transactions.remove(receipt.key());
            }
          });
    }
  }
}
