package io.tapelake.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.rest.auth.OAuth2Properties;
import org.apache.iceberg.rest.responses.OAuthTokenResponse;
import org.apache.iceberg.util.JsonUtil;

/**
 * Issues and checks OAuth2 access tokens.
 *
 * <p>A token is a JWT signed with its client's secret. So nothing is stored, a restart leaves
 * tokens valid, and changing a secret revokes them. Iceberg's client reads the expiry from a JWT,
 * and falls back on its secret when it finds that it has refreshed too late.
 */
final class Tokens {
  static final Duration LIFETIME = Duration.ofHours(24);

  private static final String ALGORITHM = "HmacSHA256";
  private static final String HEADER = encode("{\"alg\":\"HS256\"}".getBytes(UTF_8));
  private static final String WRONG_SECRET = "The client id or secret is wrong";
  private static final String BEARER = "Bearer ";
  private static final String BASIC = "Basic ";
  private static final String EXCHANGE = "urn:ietf:params:oauth:grant-type:token-exchange";

  private final Map<String, String> secretsByClientId;
  private final InstantSource clock;
  private final Duration lifetime;

  /** What a token with a true signature says. */
  private record Claims(String client, Instant expiry) {}

  /** The caller hears only the message. The cause is for the record. */
  static final class Refused extends NotAuthorizedException {
    private final String client;
    private final String cause;

    Refused(String message, String client, String cause) {
      super("%s", message);
      this.client = client;
      this.cause = cause;
    }

    /** Empty if nothing proves who it was. */
    String client() {
      return client;
    }

    String cause() {
      return cause;
    }
  }

  Tokens(Map<String, String> secretsByClientId, InstantSource clock) {
    this(secretsByClientId, clock, LIFETIME);
  }

  Tokens(Map<String, String> secretsByClientId, InstantSource clock, Duration lifetime) {
    this.lifetime = lifetime;
    this.secretsByClientId = secretsByClientId;
    this.clock = clock;
  }

  /** Answers the token endpoint: client credentials, or the exchange of a live token. */
  OAuthTokenResponse grant(Map<String, String> form, String authorization) {
    String grantType = form.getOrDefault("grant_type", "");
    Optional<String> client = basicClient(authorization);
    if (grantType.equals("client_credentials")) {
      String id = form.getOrDefault("client_id", "");
      client = client.or(() -> signIn(id, form.getOrDefault("client_secret", "")));
    } else if (grantType.equals(EXCHANGE)) {
      String token = form.getOrDefault("subject_token", "");
      client = Optional.of(client.orElseGet(() -> holder(token, WRONG_SECRET)));
    } else {
      throw new BadRequestException("Cannot grant a token: grant_type must be client_credentials");
    }

    String id = client.orElseThrow(() -> wrongSecret(form.getOrDefault("client_id", "")));
    return OAuthTokenResponse.builder()
        .withToken(issue(id))
        .withTokenType("bearer")
        .withIssuedTokenType(OAuth2Properties.ACCESS_TOKEN_TYPE)
        .setExpirationInSeconds((int) Math.min(lifetime.toSeconds(), Integer.MAX_VALUE))
        .build();
  }

  /** Returns the client's id. */
  String authenticate(String authorization) {
    return holder(
        credentials(authorization, BEARER).orElse(""),
        "The access token is missing, wrong or expired");
  }

  // An id that is no client's may be a secret in the wrong place, so it is not repeated.
  private Refused wrongSecret(String id) {
    boolean isKnown = secretsByClientId.containsKey(id);
    return new Refused(
        WRONG_SECRET, "", isKnown ? "The secret offered for " + id + " is wrong" : WRONG_SECRET);
  }

  private String holder(String token, String message) {
    Claims claims =
        claims(token)
            .orElseThrow(() -> new Refused(message, "", "The token is missing or not genuine"));
    if (!clock.instant().isBefore(claims.expiry())) {
      throw new Refused(message, claims.client(), "The token expired at " + claims.expiry());
    }

    return claims.client();
  }

  private String issue(String clientId) {
    String claims =
        JsonUtil.mapper()
            .createObjectNode()
            .put("sub", clientId)
            // Rounded up, since a client counts on the whole lifetime.
            .put("exp", clock.instant().plus(lifetime).plusNanos(999_999_999).getEpochSecond())
            .toString();
    String content = HEADER + "." + encode(claims.getBytes(UTF_8));
    return content + "." + sign(content, secretsByClientId.getOrDefault(clientId, ""));
  }

  private Optional<Claims> claims(String token) {
    String[] parts = token.split("\\.", -1);
    if (parts.length != 3) {
      return Optional.empty();
    }

    JsonNode claims;
    try {
      claims = JsonUtil.mapper().readTree(Base64.getUrlDecoder().decode(parts[1]));
    } catch (IOException | IllegalArgumentException e) {
      return Optional.empty();
    }

    String id = claims.path("sub").asText();
    String secret = secretsByClientId.get(id);
    boolean valid =
        secret != null && equalInConstantTime(parts[2], sign(parts[0] + "." + parts[1], secret));
    return valid
        ? Optional.of(new Claims(id, Instant.ofEpochSecond(claims.path("exp").asLong())))
        : Optional.empty();
  }

  private Optional<String> basicClient(String authorization) {
    try {
      return credentials(authorization, BASIC)
          .map(encoded -> new String(Base64.getDecoder().decode(encoded), UTF_8).split(":", 2))
          .filter(pair -> pair.length == 2)
          .flatMap(pair -> signIn(pair[0], pair[1]));
    } catch (IllegalArgumentException e) {
      return Optional.empty();
    }
  }

  private Optional<String> signIn(String clientId, String secret) {
    boolean matches = equalInConstantTime(secret, secretsByClientId.getOrDefault(clientId, "-"));
    return Optional.of(clientId).filter(id -> matches && secretsByClientId.containsKey(id));
  }

  private static Optional<String> credentials(String authorization, String scheme) {
    return Optional.of(authorization)
        .filter(header -> header.regionMatches(true, 0, scheme, 0, scheme.length()))
        .map(header -> header.substring(scheme.length()));
  }

  /** The time taken depends only on the length of what was offered. */
  private static boolean equalInConstantTime(String offered, String expected) {
    return MessageDigest.isEqual(offered.getBytes(UTF_8), expected.getBytes(UTF_8));
  }

  private static String sign(String content, String secret) {
    try {
      Mac mac = Mac.getInstance(ALGORITHM);
      mac.init(new SecretKeySpec(secret.getBytes(UTF_8), ALGORITHM));
      return encode(mac.doFinal(content.getBytes(UTF_8)));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Cannot sign with " + ALGORITHM, e);
    }
  }

  private static String encode(byte[] bytes) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }
}
