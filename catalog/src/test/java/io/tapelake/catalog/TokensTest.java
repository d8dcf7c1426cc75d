package io.tapelake.catalog;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.Map;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.rest.auth.OAuth2Util;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TokensTest {
  private Instant now = Instant.parse("2026-01-05T09:30:00Z");
  private final Tokens tokens = new Tokens(Map.of("writer", "s3cret"), () -> now);
  private final String token = tokens.grant(credentials("writer", "s3cret"), "").token();

  static Map<String, String> credentials(String id, String secret) {
    return Map.of("grant_type", "client_credentials", "client_id", id, "client_secret", secret);
  }

  @Test
  void aTokenExpires() {
    this.now = now.plus(Tokens.LIFETIME).minusSeconds(1);
    assertAccepted(token);
    this.now = now.plusSeconds(1);
    assertRefused(tokens, token);
  }

  @Test
  void aLiveTokenIsExchangedForALaterOne() {
    this.now = now.plusSeconds(60);
    String later = exchange("Bearer " + token);
    this.now = now.plus(Tokens.LIFETIME).minusSeconds(1);
    assertAccepted(later);
  }

  @Test
  void anExpiredTokenIsExchangedOnlyWithTheSecret() {
    this.now = now.plus(Tokens.LIFETIME);

    assertThatThrownBy(() -> exchange("Bearer " + token)).hasMessageContaining("is wrong");
    assertAccepted(exchange(OAuth2Util.basicAuthHeaders("writer:s3cret").get("Authorization")));
  }

  @Test
  void aNewSecretRevokesTokens() {
    assertRefused(new Tokens(Map.of("writer", "changed"), () -> now), token);
  }

  @Test
  void aChangedExpiryBreaksTheSignature() {
    this.now = now.plusSeconds(60);
    String later = exchange("");

    assertRefused(
        tokens,
        later.substring(0, later.lastIndexOf('.')) + token.substring(token.lastIndexOf('.')));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "..", "a.b.c", "a.e30.c", "a.!.c"})
  void refusesWhatIsNotAToken(String text) {
    assertRefused(tokens, text);
  }

  @ParameterizedTest
  @CsvSource({"writer,s3cre", "writer,''", "reader,s3cret", "reader,-", "'',''"})
  void refusesWrongCredentials(String id, String secret) {
    assertThatThrownBy(() -> tokens.grant(credentials(id, secret), ""))
        .isInstanceOf(NotAuthorizedException.class)
        .hasMessage("The client id or secret is wrong");
  }

  private String exchange(String authorization) {
    String grantType = "urn:ietf:params:oauth:grant-type:token-exchange";
    return tokens
        .grant(Map.of("grant_type", grantType, "subject_token", token), authorization)
        .token();
  }

  private void assertAccepted(String offered) {
    assertThatCode(() -> tokens.authenticate("Bearer " + offered)).doesNotThrowAnyException();
  }

  private static void assertRefused(Tokens checker, String offered) {
    assertThatThrownBy(() -> checker.authenticate("Bearer " + offered))
        .isInstanceOf(NotAuthorizedException.class)
        .hasMessage("The access token is missing, wrong or expired");
  }
}
