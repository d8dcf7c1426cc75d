package io.tapelake.trino;

import static org.assertj.core.api.Assertions.assertThat;

import io.trino.spi.security.AccessDeniedException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SignInTest {
  private static final String SECRET = "0123456789abcdef0123456789abcdef";

  private final Map<String, String> lines =
      new HashMap<>(
          Map.of(
              "password.analyst", Passwords.hash("right", 2),
              "password.owner", Passwords.hashOfService(SECRET)));
  private final List<String> refused = new ArrayList<>();
  private Instant now = Instant.parse("2026-03-02T00:00:00Z");
  private final SignIn signIn =
      new SignIn(() -> new Rules(lines), (user, cause) -> refused.add(user), () -> now);

  @Test
  void aStrangerIsToldTheSameAsSomeoneWithAWrongPassword() {
    assertThat(attempt("analyst", "right")).isEqualTo("analyst");
    assertThat(attempt("analyst", "wrong"))
        .isEqualTo(attempt("stranger", "right"))
        .contains("wrong");
    assertThat(attempt("owner", "right")).contains("wrong");
    assertThat(refused).containsExactly("analyst", "", "owner");
    assertThat(Passwords.hash("right", 2)).isNotEqualTo(lines.get("password.analyst"));
  }

  @Test
  void guessingEarnsAWaitThatDoublesEvenIfThePasswordWasRemembered() {
    attempt("analyst", "right");
    for (int i = 0; i < 5; i++) {
      assertThat(attempt("analyst", "guess" + i)).contains("is wrong");
    }

    assertThat(attempt("analyst", "right")).contains("too many");
    now = now.plusSeconds(2);
    assertThat(attempt("analyst", "guess")).contains("is wrong");
    now = now.plusSeconds(3);
    assertThat(attempt("analyst", "right")).contains("too many");
    now = now.plusSeconds(1);
    assertThat(attempt("analyst", "right")).isEqualTo("analyst");
  }

  @Test
  void guessingCannotLockOutAService() {
    for (int i = 0; i < 20; i++) {
      attempt("owner", "guess");
    }

    assertThat(attempt("owner", SECRET)).isEqualTo("owner");
  }

  @Test
  void aChangedPasswordIsNotRemembered() {
    attempt("analyst", "right");
    lines.put("password.analyst", Passwords.hash("newer", 2));

    assertThat(attempt("analyst", "right")).contains("is wrong");
    assertThat(attempt("analyst", "newer")).isEqualTo("analyst");
  }

  private String attempt(String user, String password) {
    try {
      return signIn.createAuthenticatedPrincipal(user, password).getName();
    } catch (AccessDeniedException e) {
      return e.getMessage();
    }
  }
}
