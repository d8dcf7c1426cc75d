package io.tapelake.reconciliation;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Judges transactions, and tells of all that share a channel, day, input and fault at once. */
final class Findings {
  private static final int MAX_EXAMINED_TRANSACTIONS = 1000;

  // Naming single messages takes another read of their transactions, held in memory.
  private static final long MAX_EXAMINED_ROWS = 1_000_000;
  private static final int MAX_EXAMINED_GROUPS = 50;

  private record Subject(Account.Key account, Fault fault, String input) {}

  private static final class Group {
    final Ranges among = new Ranges();
    final List<Transaction> examined = new ArrayList<>();
    long count;
    long rows;
    boolean isAllExamined = true;
  }

  private final Cut cut;
  private final Map<Subject, Group> groups =
      new TreeMap<>(
          Comparator.comparing(Subject::account)
              .thenComparing(Subject::fault)
              .thenComparing(Subject::input));

  Findings(Cut cut) {
    this.cut = cut;
  }

  void judge(Transaction found) {
    if (found.input == null) {
      note(found, Fault.NO_RECEIPT, found.stored.size());
      return;
    }

    long surplus = found.rows() - found.counted.rows;
    note(found, Fault.LOST_ROWS, -surplus);
    note(found, Fault.EXTRA_ROWS, surplus);
    note(found, Fault.CHANGED, surplus == 0 && found.digest() != found.counted.digest ? 1 : 0);
    note(found, Fault.WRONG_TIME, found.wrongTimes);
    note(found, Fault.LOST_LETTERS, found.counted.deadLetters - found.deadLetters());
    note(found, Fault.EXTRA_LETTERS, found.deadLetters() - found.counted.deadLetters);
    if (cut.isStalled()) {
      note(found, Fault.WAITING, Math.max(found.inKafka.size(), found.isReceiptInKafka ? 1 : 0));
    }
  }

  void judgeWithdrawn(Transaction found) {
    note(found, Fault.NOT_WITHDRAWN, found.rows() + found.deadLetters());
  }

  List<Difference> differences(Predicate<Fault> wanted) {
    List<Difference> differences = new ArrayList<>();
    groups.forEach(
        (subject, group) -> {
          if (wanted.test(subject.fault())) {
            List<Transaction> examined =
                differences.size() < MAX_EXAMINED_GROUPS ? group.examined : List.of();
            String words = words(subject, group, new Inquiry(cut, subject.fault(), examined));
            differences.add(Account.difference(subject.account(), subject.fault().kind, words));
          }
        });
    return differences;
  }

  private static String words(Subject subject, Group group, Inquiry inquiry) {
    StringBuilder words = new StringBuilder(subject.fault().describe(group.count));
    if (group.isAllExamined && inquiry.namesAll(group.count)) {
      words.append(": ").append(inquiry.messages());
    } else if (!group.among.isEmpty()) {
      words.append(", among ").append(group.among);
    }

    if (!subject.input().isEmpty()) {
      words.append(" (from ").append(subject.input()).append(')');
    }

    words.append('.');
    inquiry.causes().forEach(cause -> words.append(' ').append(cause));
    return words.toString();
  }

  private void note(Transaction found, Fault fault, long count) {
    if (count <= 0) {
      return;
    }

    Subject subject =
        new Subject(
            new Account.Key(found.key.channel(), found.day),
            fault,
            Objects.requireNonNullElse(found.input, ""));
    Group group = groups.computeIfAbsent(subject, unused -> new Group());
    group.count += count;
    group.among.add(found.first, found.last);
    group.rows += Math.max(found.counted.rows, found.stored.rows);
    if (group.rows <= MAX_EXAMINED_ROWS && group.examined.size() < MAX_EXAMINED_TRANSACTIONS) {
      group.examined.add(found);
    } else {
      group.isAllExamined = false;
    }
  }
}
