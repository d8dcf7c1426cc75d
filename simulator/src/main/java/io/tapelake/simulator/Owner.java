package io.tapelake.simulator;

import java.util.List;

/** A beneficial owner. Its first two accounts share a desk, and a third has another. */
record Owner(String name, Account.Type type, List<Account> accounts) {
  Account account(int index) {
    return accounts.get(index);
  }
}
