package io.tapelake.reconciliation;

import java.time.LocalDate;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** The channels and days that a check has come across, in order. */
final class Accounts {
  private final Map<Account.Key, Account> byKey = new TreeMap<>();

  Account of(Account.Key key) {
    return byKey.computeIfAbsent(key, Account::new);
  }

  Account of(String channel, LocalDate day) {
    return of(new Account.Key(channel, day));
  }

  /** Takes a difference that has a channel and a day. */
  void add(Difference difference) {
    of(Objects.requireNonNull(difference.channel()), Objects.requireNonNull(difference.day()))
        .differ(difference);
  }

  boolean has(Difference difference) {
    String channel = difference.channel();
    LocalDate day = difference.day();
    return channel != null && day != null && byKey.containsKey(new Account.Key(channel, day));
  }

  Collection<Account> all() {
    return byKey.values();
  }
}
