package io.tapelake.deploy;

import io.tapelake.access.Gate;
import io.tapelake.access.Permission;
import io.tapelake.access.Person;
import io.tapelake.access.Policy;
import io.tapelake.access.PolicyFile;
import io.tapelake.queries.Trino;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;

/** Leaves passwords to Trino, whatever checks them there, and takes the rest from the policy. */
final class TrinoGate implements Gate {
  static final String CONSOLE_USER = "tapelake-console";

  // Any other property, such as a token or a client certificate, could sign in for the person.
  private static final String TRANSPORT =
      "SSL|SSLVerification|SSLTrustStore.*|SSLUseSystemTrustStore|hostnameInCertificate|.*Proxy";

  private final Settings settings;
  private final PolicyFile file;
  private final Person owner;

  TrinoGate(Settings settings) {
    this.settings = settings;
    this.file = settings.policyFile();
    this.owner =
        new Person(settings.ownerName(), true, Set.of(), true, EnumSet.allOf(Permission.class));
  }

  /** The owner's cannot be had from it. */
  static String consolePassword(Settings settings) {
    return Settings.sha256(CONSOLE_USER + ":" + settings.secret(Key.TRINO_OWNER_SECRET));
  }

  @Override
  public Optional<Person> signIn(String user, String password) {
    // The driver takes an empty password for none.
    if (!Policy.isName(user) || password.isEmpty() || password.length() > 1024) {
      return Optional.empty();
    }

    Properties session = settings.trinoProperties();
    session.keySet().removeIf(key -> !key.toString().matches(TRANSPORT));
    session.setProperty("user", user);
    session.setProperty("password", password);
    session.setProperty("source", CONSOLE_USER);
    try (Trino trino = Trino.connect(trinoUrl(), session)) {
      return trino.admits() ? person(user) : Optional.empty();
    }
  }

  @Override
  public Optional<Person> person(String name) {
    return name.equals(owner.name()) ? Optional.of(owner) : policy().person(name);
  }

  @Override
  public Person owner() {
    return owner;
  }

  @Override
  public Policy policy() {
    return file.current();
  }

  @Override
  public String trinoUrl() {
    return settings.trinoUrl();
  }

  @Override
  public Properties trinoProperties(Person person) {
    Properties session = settings.trinoProperties();
    if (person.name().equals(owner.name())) {
      return session;
    }

    session.setProperty("sessionUser", person.name());
    if (settings.isLocal(Service.TRINO)) {
      session.setProperty("user", CONSOLE_USER);
      session.setProperty("password", consolePassword(settings));
    }

    if (!person.isUnrestricted()) {
      session.remove("sessionProperties");
    }

    return session;
  }
}
