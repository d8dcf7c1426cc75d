package io.tapelake.catalog;

import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What the clients of a {@link CatalogServer} may do.
 *
 * @param refusals is told before the client is, within a {@link RefusalLimit}
 */
public record CatalogRules(Duration tokenLifetime, Grants grants, Consumer<Refusal> refusals) {
  /** Every client may do everything. */
  public static final CatalogRules OPEN =
      new CatalogRules(Tokens.LIFETIME, (client, use, schema, name) -> true, refusal -> {});

  public enum Use {
    READ,
    /** Create, commit to, rename or drop. */
    WRITE
  }

  /** Decides for tables and views alike. */
  @FunctionalInterface
  public interface Grants {
    /** The name by which a schema itself is created, changed or dropped. */
    String SCHEMA_ITSELF = "";

    boolean allows(String client, Use use, String schema, String name);
  }

  /**
   * A request that was refused.
   *
   * @param client empty unless a secret or a token's signature has shown who it is
   * @param use null if it failed to sign in
   * @param omitted how many refusals of this client were left out since the last
   */
  public record Refusal(
      String client,
      @Nullable Use use,
      String object,
      String cause,
      String request,
      String address,
      long omitted) {}
}
