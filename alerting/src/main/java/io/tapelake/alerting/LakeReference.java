package io.tapelake.alerting;

import io.tapelake.detection.Reference;
import io.tapelake.reference.AccountTerms;
import io.tapelake.reference.InstrumentTerms;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gives the rules the lake's accounts, instruments and calendars. */
public final class LakeReference implements Reference {
  private final Supplier<io.tapelake.reference.Reference> known;

  /** Takes what is known at each question, which may change between them. */
  public LakeReference(Supplier<io.tapelake.reference.Reference> known) {
    this.known = known;
  }

  @Override
  public @Nullable Account account(String account, LocalDate date) {
    AccountTerms terms = known.get().account(account, date);
    if (terms == null) {
      return null;
    }

    AccountType type =
        terms.type() == null ? AccountType.UNKNOWN : AccountType.valueOf(terms.type());
    return new Account(terms.owner(), type, terms.desk());
  }

  @Override
  public @Nullable Instrument instrument(String symbol, LocalDate date) {
    InstrumentTerms terms = known.get().instrument(symbol, date);
    return terms == null
        ? null
        : new Instrument(
            terms.tickSize(), terms.multiplier(), terms.priceScale(), terms.currency());
  }

  @Override
  public OptionalLong closeNs(String symbol, @Nullable String venue, LocalDate date) {
    Instant close = known.get().close(symbol, venue, date);
    return close == null
        ? OptionalLong.empty()
        : OptionalLong.of(ChronoUnit.NANOS.between(Instant.EPOCH, close));
  }
}
