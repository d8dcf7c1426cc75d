package io.tapelake.access;

import java.util.Optional;
import java.util.Properties;

/** How a service learns who someone is, and queries as them. */
public interface Gate {
  /** Empty if the password is wrong, or the policy does not name the user. */
  Optional<Person> signIn(String user, String password);

  /** As the policy now stands, so that a change reaches those who are signed in. */
  Optional<Person> person(String name);

  /** Whoever holds the home's secrets. */
  Person owner();

  /** As it now stands. */
  default Policy policy() {
    return Policy.ownerOnly();
  }

  String trinoUrl();

  /** The JDBC properties of a session in which Trino applies the person's rules. */
  Properties trinoProperties(Person person);
}
