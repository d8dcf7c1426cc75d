package io.tapelake.reconciliation;

import io.tapelake.events.Column;
import io.tapelake.events.EventTable;
import io.tapelake.events.EventValues;
import io.tapelake.events.Origin;
import io.tapelake.tables.StoredRows;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.iceberg.expressions.Expressions;

/** Works out which of a channel's missing messages have still not come, by any input. */
final class Gaps {
  // OUCH keeps its gaps on a channel for each session, and its events on the port's.
  private static final String SESSION = "session";

  private final Cut cut;
  private final Predicate<Transaction.Key> withdrawn;
  private final Account account;
  private final String channel;
  private final String port;

  Gaps(Cut cut, Predicate<Transaction.Key> withdrawn, Account account) {
    this.cut = cut;
    this.withdrawn = withdrawn;
    this.account = account;
    this.channel = account.key.channel();
    this.port = channel.substring(0, Math.max(0, channel.lastIndexOf('.')));
  }

  void check() {
    // Neither of two captures knows what was sent between them.
    if (account.isMarketData && channel.equals(Scope.trunk(channel))) {
      report(account.spans.holes(), 0, ", between two loads");
    }

    if (account.gaps.isEmpty()) {
      return;
    }

    // FIX numbers start again at a reset, so each gap is on its own.
    if (isFix()) {
      account.gaps.forEach(gap -> check(List.of(gap)));
    } else {
      check(account.gaps);
    }
  }

  private void check(List<Receipt> gaps) {
    Ranges open = new Ranges();
    gaps.forEach(gap -> open.add(gap.first(), gap.last()));
    List<Receipt> fillers = fillers(gaps.get(0), open);
    long unnumbered = 0;
    for (Receipt filler : fillers) {
      if (isOwn(filler) && !filler.isDense() && open.contains(filler.first(), filler.last())) {
        unnumbered += filler.rowless();
      }
    }

    Set<Transaction.Key> sparse = new HashSet<>();
    List<Receipt> straddling = new ArrayList<>();
    for (Receipt filler : fillers) {
      if (isOwn(filler) && filler.isDense()) {
        continue;
      }

      sparse.add(filler.key());
      if (isOwn(filler) && !open.contains(filler.first(), filler.last())) {
        straddling.add(filler);
      }
    }

    for (Receipt filler : fillers) {
      if (!sparse.contains(filler.key())) {
        open.remove(filler.first(), filler.last());
      }
    }

    for (Receipt filler : straddling) {
      open.remove(filler.first(), filler.first());
      open.remove(filler.last(), filler.last());
    }

    if (!open.isEmpty()) {
      removeStored(open, sparse);
    }

    report(open, unnumbered, "");
  }

  /** The receipts that may count some of the missing numbers. */
  private List<Receipt> fillers(Receipt gap, Ranges open) {
    LocalDate day = gap.channelDay();
    Scope near = new Scope(day, day, Set.of(channel, port));
    List<Receipt> fillers = new ArrayList<>();
    cut.receipts(
        Expressions.and(near.channelFilter(), near.dayFilter()),
        receipt -> {
          boolean sharesNumbers =
              !isFix()
                  || (receipt.publishNs() > gap.publishNs()
                      && !receipt.input().equals(gap.input()));
          if ((isOwn(receipt) || receipt.channel().equals(port))
              && Objects.equals(receipt.channelDay(), day)
              && !receipt.isGap()
              && sharesNumbers
              && open.overlaps(receipt.first(), receipt.last())
              && !withdrawn.test(receipt.key())) {
            fillers.add(receipt);
          }
        });
    return fillers;
  }

  private void removeStored(Ranges open, Set<Transaction.Key> sparse) {
    Map<Boolean, Set<Transaction.Key>> byOwn =
        sparse.stream()
            .collect(
                Collectors.partitioningBy(
                    key -> key.channel().equals(channel), Collectors.toSet()));
    Set<Transaction.Key> own = Objects.requireNonNull(byOwn.get(true));
    List<Column> columns = List.of(Column.CHANNEL, Column.PUBLISH_NS, Column.SEQUENCE);
    for (EventTable table : Transactions.TABLES) {
      cut.table(table)
          .scan(
              Transaction.Key.filter(own),
              columns,
              row -> {
                long sequence = row.valueOr(Column.SEQUENCE, Origin.UNKNOWN);
                if (open.overlaps(sequence, sequence)
                    && own.contains(new Transaction.Key(row.channel(), row.publishNs()))) {
                  open.remove(sequence, sequence);
                }
              });
    }

    Set<Transaction.Key> ofPort = Objects.requireNonNull(byOwn.get(false));
    if (!ofPort.isEmpty() && cut.table(EventTable.ORDERS).unreadableFiles().isEmpty()) {
      removeStoredByPort(open, ofPort);
    }
  }

  private void removeStoredByPort(Ranges open, Set<Transaction.Key> keys) {
    String session = channel.substring(port.length() + 1);
    StoredRows.scan(
        cut.table(EventTable.ORDERS).table(),
        EventTable.ORDERS,
        List.of(Column.CHANNEL, Column.PUBLISH_NS, Column.SEQUENCE, Column.EXTRA),
        Transaction.Key.filter(keys),
        (event, record) -> {
          long publishNs = (long) record.getField(Column.PUBLISH_NS.columnName());
          if (event.has(Column.SEQUENCE)
              && keys.contains(new Transaction.Key(port, publishNs))
              && EventValues.of(event).get(Column.EXTRA.columnName()) instanceof Map<?, ?> extra
              && session.equals(extra.get(SESSION))) {
            open.remove(event.number(Column.SEQUENCE), event.number(Column.SEQUENCE));
          }
        });
  }

  /**
   * Adds a difference for what is left.
   *
   * @param unnumbered messages that came within the gaps, but left no row to say their numbers
   */
  private void report(Ranges open, long unnumbered, String place) {
    long missing = open.size() - unnumbered;
    if (missing > 0) {
      account.missing += missing;
      account.differ(
          Difference.Kind.GAP,
          "%s never arrived%s%s%s."
              .formatted(
                  Words.count(missing, "message"),
                  place,
                  unnumbered > 0 ? ", among " : ": ",
                  open));
    }
  }

  private boolean isOwn(Receipt receipt) {
    return receipt.channel().equals(channel);
  }

  private boolean isFix() {
    return channel.contains(">");
  }
}
