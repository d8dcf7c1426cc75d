package io.tapelake.simulator;

import java.util.List;
import java.util.function.Consumer;

/**
 * A form of abuse or of its benign twin, and what it needs.
 *
 * @param minutes the longest that it takes, clearing up included
 */
record Scenario(
    Rule rule,
    Episode.Kind kind,
    String variant,
    Consumer<Play> script,
    Slot slot,
    int minutes,
    List<Role> roles) {
  enum Slot {
    DAY,
    TWO_VENUES,
    OPEN,
    CLOSE
  }

  enum Role {
    TRADER,
    TWO_ACCOUNTS,
    TWO_DESKS,
    HOUSE,
    STAFF,
    CLIENT,
    MAKER,
    OMNIBUS;

    boolean suits(Owner owner) {
      Account.Type type = owner.type();
      return switch (this) {
        case TRADER -> type == Account.Type.HOUSE || type == Account.Type.CLIENT;
        case TWO_ACCOUNTS -> owner.accounts().size() > 1;
        case TWO_DESKS -> type == Account.Type.HOUSE && owner.accounts().size() > 2;
        case HOUSE, STAFF, CLIENT, MAKER, OMNIBUS -> type.name().equals(name());
      };
    }
  }

  Scenario in(Slot slot) {
    return new Scenario(rule, kind, variant, script, slot, minutes, roles);
  }

  Scenario lasting(int minutes) {
    return new Scenario(rule, kind, variant, script, slot, minutes, roles);
  }

  Scenario by(Role... roles) {
    return new Scenario(rule, kind, variant, script, slot, minutes, List.of(roles));
  }
}
