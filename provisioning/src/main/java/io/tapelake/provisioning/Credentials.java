package io.tapelake.provisioning;

import java.util.Optional;

/** Where engines' credentials, each {@code ID:SECRET}, are kept. */
public interface Credentials {
  Optional<String> read(String engine);

  /** Returns once it cannot be lost. */
  void save(String engine, String credential);

  /** Where it is kept, for messages. */
  String place(String engine);
}
