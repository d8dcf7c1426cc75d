package io.tapelake.provisioning;

import java.net.URI;
import java.util.Map;

/**
 * Which Polaris to provision, and what its catalog is to be like.
 *
 * @param credential an administrator's {@code ID:SECRET}
 * @param headers for every request, such as {@code Polaris-Realm}
 * @param storage fields of the catalog's S3 configuration, by Polaris's names. The others are left
 *     as they are
 */
public record PolarisSettings(
    URI management,
    URI tokens,
    String credential,
    String scope,
    Map<String, String> headers,
    String catalog,
    String location,
    Map<String, Object> storage) {
  @Override
  public String toString() {
    return "catalog " + catalog + " at " + management;
  }
}
