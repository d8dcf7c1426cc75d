package io.tapelake.simulator;

/**
 * One of the firm's accounts.
 *
 * @param owner the beneficial owner, or for an omnibus account the broker that holds it
 * @param ouch whether its orders on the first venue also show in the OUCH capture
 */
record Account(
    String name, String owner, Type type, String trader, String desk, String algo, boolean ouch) {
  enum Type {
    MAKER("house", 'P'),
    HOUSE("house", 'P'),
    STAFF("staff", 'I'),
    CLIENT("client", 'A'),
    OMNIBUS("omnibus", 'A');

    final String label;
    final char capacity;

    Type(String label, char capacity) {
      this.label = label;
      this.capacity = capacity;
    }
  }

  boolean isAgency() {
    return type.capacity == 'A';
  }
}
