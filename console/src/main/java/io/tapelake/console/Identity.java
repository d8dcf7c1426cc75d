package io.tapelake.console;

import io.tapelake.access.Gate;
import io.tapelake.access.Person;
import java.util.Optional;

/** Who has signed in. What they may do is looked up afresh each time. */
record Identity(String name, boolean isOwner) {
  static Identity of(Person person, Gate gate) {
    return new Identity(person.name(), person.equals(gate.owner()));
  }

  Optional<Person> person(Gate gate) {
    return isOwner ? Optional.of(gate.owner()) : gate.person(name);
  }
}
