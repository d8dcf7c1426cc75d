package io.tapelake.detection;

import io.tapelake.events.Decimals;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The running measures of one symbol, by account and currency. */
final class Positions implements Stored {
  private final Map<String, Position> positions = new LinkedHashMap<>();

  static final class Position implements Stored {
    private @Nullable String account;
    private @Nullable String currency;
    private boolean isMeasured;
    private @Nullable String soleDesk;
    private long position;
    private long bought;
    private long sold;
    private BigDecimal boughtValue = BigDecimal.ZERO;
    private BigDecimal soldValue = BigDecimal.ZERO;
    private long openBuy;
    private long openSell;

    void open(Side side, long change) {
      if (side == Side.BUY) {
        openBuy += change;
      } else {
        openSell += change;
      }
    }

    void carry(long quantity) {
      position += quantity;
    }

    /** Adds a fill as it stands, or with a factor of -1 takes it off. */
    void count(Fill fill, int factor) {
      long quantity = factor * fill.quantity;
      position += fill.side().sign() * quantity;
      if (!fill.today) {
        return;
      }

      BigDecimal value =
          Decimals.toBigDecimal(fill.price).multiply(Decimals.toBigDecimal(quantity));
      if (fill.side() == Side.BUY) {
        bought += quantity;
        boughtValue = boughtValue.add(value);
      } else {
        sold += quantity;
        soldValue = soldValue.add(value);
      }
    }

    /** A sum over several desks names none, or one of them would be shown the others' trades. */
    Measure measure(Day day, @Nullable String desk) {
      soleDesk = !isMeasured || Objects.equals(desk, soleDesk) ? desk : null;
      isMeasured = true;
      return new Measure(
          account,
          day.symbol,
          currency,
          soleDesk,
          LocalDate.ofEpochDay(day.date),
          day.nowNs,
          position,
          bought,
          sold,
          boughtValue,
          soldValue,
          openBuy,
          openSell,
          day.market.mark(currency),
          day.terms.pointValue());
    }

    @Override
    public void transfer(Archive archive) {
      account = archive.optionalText(account);
      currency = archive.optionalText(currency);
      position = archive.number(position);
      bought = archive.number(bought);
      sold = archive.number(sold);
      boughtValue = archive.decimal(boughtValue);
      soldValue = archive.decimal(soldValue);
      openBuy = archive.number(openBuy);
      openSell = archive.number(openSell);
      if (archive.version() >= 2) {
        isMeasured = archive.flag(isMeasured);
        soleDesk = archive.optionalText(soleDesk);
      }
    }
  }

  Position of(@Nullable String account, @Nullable String currency) {
    String key =
        Objects.requireNonNullElse(currency, "") + '\0' + Objects.requireNonNullElse(account, "");
    Position position = positions.get(key);
    if (position == null) {
      position = new Position();
      position.account = account;
      position.currency = currency;
      positions.put(key, position);
    }

    return position;
  }

  /** Forgets the day's averages, and accounts that are flat with nothing working. */
  void endDay() {
    positions.values().removeIf(p -> p.position == 0 && p.openBuy == 0 && p.openSell == 0);
    for (Position position : positions.values()) {
      position.bought = 0;
      position.sold = 0;
      position.boughtValue = BigDecimal.ZERO;
      position.soldValue = BigDecimal.ZERO;
    }
  }

  int size() {
    return positions.size();
  }

  @Override
  public void transfer(Archive archive) {
    archive.all(positions, Position::new);
  }
}
