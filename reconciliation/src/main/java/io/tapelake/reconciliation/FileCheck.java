package io.tapelake.reconciliation;

import io.tapelake.events.Channel;
import io.tapelake.events.EventTable;
import io.tapelake.ingest.FeedFile;
import io.tapelake.ingest.FileRows;
import io.tapelake.ingest.LoadListener;
import io.tapelake.ingest.Outcome;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/** Decodes one file, and looks for each of its rows in the tables. */
final class FileCheck implements AutoCloseable {
  /** A channel with its branches. */
  private record Family(String trunk, @Nullable LocalDate day) {}

  /** Where the rows of a transaction are looked for. */
  private static final class Holder {
    final Wanted wanted;
    final long[] channelMessages;
    boolean holdsFile;

    Holder(Wanted wanted, long[] channelMessages) {
      this.wanted = wanted;
      this.channelMessages = channelMessages;
    }
  }

  private final FeedFile file;
  private final Scratch scratch = new Scratch();
  private final Map<Family, Wanted> families = new LinkedHashMap<>();
  private final Map<Channel, Wanted> channels = new HashMap<>();
  private final Map<Transaction, Holder> holders = new HashMap<>();

  FileCheck(FeedFile file) {
    this.file = file;
  }

  Outcome decode(LoadListener listener) {
    EventFields fields = new EventFields();
    return FileRows.read(
        file,
        (channel, row) -> {
          Wanted wanted = channels.computeIfAbsent(channel, this::wanted);
          if (row.table() != EventTable.RECEIPTS) {
            wanted.add(row.table(), fields.of(row));
          }
        },
        listener);
  }

  /** The channels and days of what was decoded, and perhaps more. */
  Scope scope() {
    Set<String> names = families.keySet().stream().map(Family::trunk).collect(Collectors.toSet());
    TreeSet<LocalDate> days = new TreeSet<>();
    for (Family family : families.keySet()) {
      if (family.day() == null) {
        return new Scope(null, null, names);
      }

      days.add(family.day());
    }

    return days.isEmpty() ? Scope.EVERYTHING : new Scope(days.first(), days.last(), names);
  }

  FileReport compare(Outcome outcome, Cut cut, Predicate<Transaction.Key> withdrawn) {
    Transactions transactions = receipts(cut, withdrawn);
    // All three, since a transaction's receipt also counts rows that are not this file's.
    for (EventTable table : Transactions.TABLES) {
      cut.table(table)
          .scan(
              transactions.filter(),
              Transactions.columns(table),
              row -> {
                Transaction found = transactions.of(row);
                if (found != null) {
                  found.add(table, row);
                  Holder holder = Objects.requireNonNull(holders.get(found));
                  holder.holdsFile |= holder.wanted.find(table, row, holder.channelMessages[0]);
                }
              });
    }

    List<Difference> differences = new ArrayList<>();
    long absent = 0;
    for (Map.Entry<Family, Wanted> family : families.entrySet()) {
      absent += noteAbsent(family.getKey(), family.getValue(), differences);
    }

    // A damaged data file matters here only if it may have held this file's rows.
    boolean isShort = absent > 0;
    if (isShort) {
      differences.addAll(cut.unreadableFiles());
    }

    // The digests vouch for the columns that a message does not give by itself.
    Findings findings = new Findings(cut);
    holders.forEach(
        (found, holder) -> {
          if (holder.holdsFile || (isShort && found.inKafka.size() > 0)) {
            findings.judge(found);
          }
        });
    differences.addAll(
        findings.differences(
            fault ->
                fault == Fault.WAITING
                    ? isShort
                    : !isShort || (fault != Fault.LOST_ROWS && fault != Fault.LOST_LETTERS)));
    if (outcome.failure() != null) {
      differences.add(new Difference(Difference.Kind.FILE, null, null, outcome.failure()));
    }

    return new FileReport(file.path(), outcome.counts(), absent, differences);
  }

  @Override
  public void close() {
    scratch.close();
  }

  private Wanted wanted(Channel channel) {
    return families.computeIfAbsent(
        new Family(Scope.trunk(channel.name()), channel.day()), unused -> new Wanted(scratch));
  }

  private Transactions receipts(Cut cut, Predicate<Transaction.Key> withdrawn) {
    Scope scope = scope();
    Transactions transactions = new Transactions(cut);
    Map<Family, long[]> sizes = new HashMap<>();
    cut.receipts(
        Expressions.and(scope.channelFilter(), scope.dayFilter()),
        receipt -> {
          String trunk = Scope.trunk(receipt.channel());
          Wanted wanted = families.get(new Family(trunk, receipt.channelDay()));
          if (wanted != null && withdrawn.test(receipt.key())) {
            wanted.isWithdrawn = true;
          } else if (wanted != null) {
            wanted.hasReceipts = true;
            wanted.hasBranches |= !trunk.equals(receipt.channel());
            long[] size =
                sizes.computeIfAbsent(
                    new Family(receipt.channel(), receipt.channelDay()), unused -> new long[1]);
            size[0] += receipt.messages();
            holders.computeIfAbsent(transactions.add(receipt), unused -> new Holder(wanted, size));
          }
        });
    return transactions;
  }

  private long noteAbsent(Family family, Wanted wanted, List<Difference> differences) {
    Wanted.Absent absent = wanted.absent();
    if (absent.rows == 0 && wanted.hasReceipts) {
      return 0;
    }

    StringBuilder words = new StringBuilder(Words.channel(family.trunk(), family.day()) + ": ");
    if (absent.rows == 0) {
      words.append("the session messages of ").append(file.path()).append(" have no receipt");
    } else {
      words.append(
          "the lake lacks %d of the %s of %s"
              .formatted(absent.rows, Words.count(wanted.rows, "row"), file.path()));
    }

    if (!absent.messages.isEmpty()) {
      words.append(absent.unnamed > 0 ? ", including " : ": ").append(absent.messages);
    }

    if (wanted.isWithdrawn) {
      words.append(". A load of this channel and day was withdrawn");
    } else if (!wanted.hasReceipts) {
      words.append(". Nothing has been loaded under this channel and day");
    }

    differences.add(
        new Difference(Difference.Kind.ROWS, family.trunk(), family.day(), words + "."));
    return absent.rows;
  }
}
