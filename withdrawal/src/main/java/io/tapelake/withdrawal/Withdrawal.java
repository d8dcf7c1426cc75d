package io.tapelake.withdrawal;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The record of one taking back.
 *
 * @param id counts a lake's withdrawals from 1
 * @param finishedAt null while any of its rows may still be in the tables
 * @param request the arguments of {@code tapelake withdraw} that named what to take
 * @param tables those that it changes, each of which has the {@link #tag}
 */
public record Withdrawal(
    long id,
    Instant startedAt,
    @Nullable Instant finishedAt,
    String by,
    String reason,
    String request,
    List<String> tables,
    List<Part> parts) {
  /** In the summary of each snapshot that removes rows: the withdrawal's id. */
  public static final String SUMMARY_KEY = "tapelake.withdrawal";

  public Withdrawal {
    tables = List.copyOf(tables);
    parts = List.copyOf(parts);
  }

  public boolean isFinished() {
    return finishedAt != null;
  }

  /** Names each changed table's last snapshot before the withdrawal. */
  public String tag() {
    return "before-withdrawal-" + id;
  }

  Withdrawal finished(Instant at) {
    return new Withdrawal(id, startedAt, at, by, reason, request, tables, parts);
  }
}
