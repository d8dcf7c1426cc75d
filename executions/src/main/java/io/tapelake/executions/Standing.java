package io.tapelake.executions;

import io.tapelake.events.Column;
import io.tapelake.events.Copies;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.iceberg.data.Record;

/** The fills that some trades leave standing. It depends on the trades alone, not their order. */
final class Standing {
  private record Fit(int rank, List<Trade> targets) {}

  private final Map<Trade.Row, FillChain> chainOf = new HashMap<>();
  private final List<FillChain> chains = new ArrayList<>();
  private final Map<Trade.Row, Fit> fits = new HashMap<>();
  private final Map<Trade, UnmatchedReference> unmatched = new LinkedHashMap<>();

  Standing(Collection<Trade> trades) {
    List<Trade> sorted = trades.stream().sorted(Trade.PREFERENCE).toList();
    List<Trade> fills = sorted.stream().filter(trade -> trade.is(Trade.FILL)).toList();
    for (List<Trade> copies : Copies.group(fills, Trade::event)) {
      FillChain chain = new FillChain(copies);
      chains.add(chain);
      copies.forEach(copy -> chainOf.put(copy.row(), chain));
    }

    List<Trade> amendments = sorted.stream().filter(trade -> !trade.is(Trade.FILL)).toList();
    if (!amendments.isEmpty()) {
      TradeIndex targets = new TradeIndex(sorted, References::offered);
      amendments.forEach(amendment -> fits.put(amendment.row(), bestFit(amendment, targets)));
      amendments.forEach(this::apply);
    }
  }

  /** The rows of {@code executions}, by {@code fill_id}. */
  Map<String, Record> rows() {
    Map<String, Record> rows = new LinkedHashMap<>();
    for (FillChain chain : chains) {
      if (!chain.isBusted()) {
        rows.put(chain.id(), chain.row());
      }
    }

    return rows;
  }

  Map<Trade, UnmatchedReference> unmatched() {
    return unmatched;
  }

  private Fit bestFit(Trade amendment, TradeIndex targets) {
    int best = References.NONE;
    List<Trade> fitting = new ArrayList<>();
    for (Trade target : targets.find(References.wanted(amendment)).toList()) {
      FillChain chain = chainOf.get(target.row());
      String venue = chain == null ? target.event().string(Column.VENUE) : chain.venue();
      int rank = References.rank(amendment, target, venue);
      if (rank > best) {
        best = rank;
        fitting.clear();
      }

      if (rank == best && rank != References.NONE) {
        fitting.add(target);
      }
    }

    return new Fit(best, fitting);
  }

  /** Follows the amendment's references, through any corrections, to the fills where they end. */
  private void apply(Trade amendment) {
    Set<FillChain> roots = new LinkedHashSet<>();
    Set<Trade.Row> passed = new HashSet<>(Set.of(amendment.row()));
    Deque<Trade> links = new ArrayDeque<>(List.of(amendment));
    boolean isDoubtful = false;
    long latestNs = Long.MIN_VALUE;
    while (!links.isEmpty()) {
      Trade link = links.remove();
      Fit fit = Objects.requireNonNull(fits.get(link.row()));
      isDoubtful |= fit.rank() == References.DOUBTFUL;
      latestNs = Math.max(latestNs, link.number(Column.TS_NS));
      for (Trade target : fit.targets()) {
        FillChain chain = chainOf.get(target.row());
        if (chain == null && passed.add(target.row())) {
          links.add(target);
        } else if (chain != null && References.isInReach(amendment, target)) {
          roots.add(chain);
        }
      }
    }

    if (roots.size() == 1 && !isDoubtful) {
      roots.iterator().next().amend(amendment, latestNs, passed.size());
      return;
    }

    roots.forEach(FillChain::markAmbiguous);
    unmatched.put(
        amendment,
        new UnmatchedReference(
            amendment.text(Column.EVENT_TYPE),
            amendment.channel(),
            amendment.event().string(Column.SYMBOL),
            amendment.event().string(Column.EXEC_ID),
            amendment.event().string(Column.REF_EXEC_ID),
            roots.stream().map(FillChain::id).sorted().toList()));
  }
}
