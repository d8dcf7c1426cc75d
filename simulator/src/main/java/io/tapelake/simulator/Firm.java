package io.tapelake.simulator;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;

/** The firm's owners and accounts. Names are dealt at random, so they say nothing of conduct. */
final class Firm {
  private static final int OUCH_EVERY = 4;

  private final List<Owner> owners = new ArrayList<>();

  Firm(SplittableRandom random) {
    List<Account.Type> types = new ArrayList<>();
    types.addAll(Collections.nCopies(6, Account.Type.MAKER));
    types.addAll(Collections.nCopies(18, Account.Type.HOUSE));
    types.addAll(Collections.nCopies(6, Account.Type.STAFF));
    types.addAll(Collections.nCopies(36, Account.Type.CLIENT));
    types.addAll(Collections.nCopies(4, Account.Type.OMNIBUS));
    Collections.shuffle(types, new Random(random.nextLong()));
    int number = 1000;
    for (Account.Type type : types) {
      String name = "OWNER-" + (101 + owners.size());
      boolean several = type == Account.Type.HOUSE || type == Account.Type.CLIENT;
      int count = several ? 1 + owners(type).size() % 3 : 1;
      int desk = random.nextInt(4);
      List<Account> accounts = new ArrayList<>();
      for (int i = 0; i < count; i++) {
        number++;
        accounts.add(
            new Account(
                "ACCT-" + number,
                name,
                type,
                "TRADER-" + number,
                (type.capacity == 'A' ? "AGENCY-" : "PROP-") + (1 + (desk + i / 2) % 4),
                "ALGO-" + number,
                number % OUCH_EVERY == 0 && type != Account.Type.OMNIBUS));
      }

      owners.add(new Owner(name, type, List.copyOf(accounts)));
    }
  }

  List<Owner> owners() {
    return owners;
  }

  List<Owner> owners(Account.Type type) {
    return owners.stream().filter(owner -> owner.type() == type).toList();
  }

  String csv() {
    StringBuilder csv = new StringBuilder("account,owner,trader,desk,account_type\n");
    for (Owner owner : owners) {
      for (Account account : owner.accounts()) {
        csv.append(
                String.join(
                    ",",
                    account.name(),
                    owner.name(),
                    account.trader(),
                    account.desk(),
                    owner.type().label))
            .append('\n');
      }
    }

    return csv.toString();
  }
}
