package io.tapelake.console.api;

import io.tapelake.access.Gate;
import io.tapelake.audit.Audit;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.tables.Lake;
import java.nio.file.Path;

/** What the console holds as a service. Any thread may use it, and no route closes any of it. */
public interface Services {
  Gate gate();

  Audit audit();

  /** Changes whenever a user's password is set, if it is kept in the home. Never send it. */
  default String passwordStamp(String user) {
    return "";
  }

  /**
   * Applies no policy, so it is for metadata, the anonymous market tables and writes. It throws
   * while the catalog cannot be reached.
   */
  Lake lake();

  /** Applies no policy either. */
  KafkaSettings kafka();

  /** A folder that only the service's user can read, for files on their way to a client. */
  Path scratch();
}
