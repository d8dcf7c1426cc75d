package io.tapelake.reference;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds an instrument by what a message calls it. A look-up allocates nothing. The view {@code
 * orders_with_reference} follows the same rules.
 */
final class Instruments {
  /** An instrument's claim to a name, at one venue or, if that is null, at all. */
  private record Claim(Entry instrument, @Nullable String venue) {}

  private final Map<String, List<Entry>> bySymbol;
  private final Map<String, List<Claim>> byAlias = new HashMap<>();
  private final Map<String, List<Claim>> bySecurityId = new HashMap<>();
  private final Map<String, List<Entry>> byIsin = new HashMap<>();

  Instruments(Map<String, List<Entry>> bySymbol) {
    this.bySymbol = bySymbol;
    bySymbol.values().forEach(timeline -> timeline.forEach(this::index));
    Comparator<Claim> narrowFirst = Comparator.comparing(claim -> claim.venue == null);
    byAlias.values().forEach(claims -> claims.sort(narrowFirst));
    bySecurityId.values().forEach(claims -> claims.sort(narrowFirst));
  }

  boolean isEmpty() {
    return bySymbol.isEmpty();
  }

  @Nullable Entry named(String canonicalSymbol, long day) {
    return Entry.on(bySymbol.get(canonicalSymbol), day);
  }

  /** An alias comes before a symbol, since an old ticker may now be another instrument's. */
  @Nullable Entry find(
      @Nullable String symbol,
      @Nullable String isin,
      @Nullable String securityId,
      @Nullable String venue,
      long day) {
    Entry found = securityId == null ? null : claimant(bySecurityId.get(securityId), venue, day);
    if (found == null && isin != null) {
      found = soleHolder(byIsin.getOrDefault(isin, List.of()), day);
    }

    if (found == null && symbol != null) {
      found = claimant(byAlias.get(symbol), venue, day);
      return found == null ? Entry.on(bySymbol.get(symbol), day) : found;
    }

    return found;
  }

  private void index(Entry instrument) {
    instrument.list(Field.ALIASES).forEach(name -> claim(byAlias, (String) name, instrument));
    instrument.list(Field.SECURITY_IDS).forEach(id -> claim(bySecurityId, (String) id, instrument));
    String isin = instrument.text(Field.ISIN);
    if (isin != null) {
      byIsin.computeIfAbsent(isin, unused -> new ArrayList<>(1)).add(instrument);
    }
  }

  private static void claim(Map<String, List<Claim>> claims, String name, Entry instrument) {
    int at = Identifiers.venueMark(name);
    claims
        .computeIfAbsent(at < 0 ? name : name.substring(0, at), unused -> new ArrayList<>(1))
        .add(new Claim(instrument, at < 0 ? null : name.substring(at + 1)));
  }

  private static @Nullable Entry claimant(
      @Nullable List<Claim> claims, @Nullable String venue, long day) {
    for (int i = 0; claims != null && i < claims.size(); i++) {
      Claim claim = claims.get(i);
      if (claim.instrument.covers(day) && (claim.venue == null || claim.venue.equals(venue))) {
        return claim.instrument;
      }
    }

    return null;
  }

  // The listings of one share have one ISIN, which then cannot tell them apart.
  private static @Nullable Entry soleHolder(List<Entry> holders, long day) {
    Entry found = null;
    for (int i = 0; i < holders.size(); i++) {
      if (holders.get(i).covers(day)) {
        if (found != null) {
          return null;
        }

        found = holders.get(i);
      }
    }

    return found;
  }
}
