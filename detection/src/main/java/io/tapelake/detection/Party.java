package io.tapelake.detection;

import io.tapelake.detection.Reference.AccountType;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An account, as the reference data had it on one trading date. */
final class Party implements Stored {
  @Nullable String account;
  @Nullable String desk;
  AccountType type = AccountType.UNKNOWN;

  /** Null for an omnibus account and for none. */
  @Nullable Owner owner;

  void describe(Map<String, String> reference) {
    if (account != null) {
      reference.put("account." + account + ".type", type.name());
      if (owner != null) {
        reference.put("account." + account + ".owner", owner.name);
      }
    }
  }

  @Override
  public void transfer(Archive archive) {
    account = archive.optionalText(account);
    desk = archive.optionalText(desk);
    type = archive.constant(type);
    owner = archive.optional(owner, Owner::new);
  }
}
