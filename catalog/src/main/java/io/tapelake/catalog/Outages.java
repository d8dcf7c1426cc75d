package io.tapelake.catalog;

import java.io.IOException;
import org.apache.iceberg.exceptions.RESTException;
import org.apache.iceberg.exceptions.ServiceUnavailableException;

/** Tells a catalog that is away from one that refuses. */
public final class Outages {
  private Outages() {}

  /** Whether this failure, or one behind it, is of a catalog that could not be reached. */
  public static boolean explain(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof ServiceUnavailableException
          || (cause instanceof RESTException && cause.getCause() instanceof IOException)) {
        return true;
      }
    }

    return false;
  }
}
