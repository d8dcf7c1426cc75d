package io.tapelake.console;

import static io.tapelake.console.TestConsole.PASSWORD;
import static io.tapelake.console.TestConsole.basic;
import static io.tapelake.console.TestConsole.send;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.access.Person;
import io.tapelake.console.api.Call;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SignInTest {
  @TempDir Path folder;

  private TestConsole console;

  @BeforeEach
  void start() {
    console = new TestConsole(folder);
  }

  @AfterEach
  void stop() {
    console.close();
  }

  @Test
  void aSessionLastsUntilSignOut() {
    String cookie = console.cookie("analyst");
    assertThat(console.lastAudited()).isEqualTo("analyst SIGN_IN POST /v1/session ALLOWED");
    assertThat(status(cookie)).isEqualTo(200);

    send(console.request("/v1/session").header("Cookie", cookie).DELETE());

    assertThat(console.lastAudited()).isEqualTo("analyst SIGN_OUT DELETE /v1/session ALLOWED");
    assertThat(status(cookie)).isEqualTo(401);
  }

  @Test
  void aSessionEndsWhenIdleAndWhenOld() {
    String idle = console.cookie("analyst");
    String busy = console.cookie("analyst");
    for (int hour = 1; hour <= 13; hour++) {
      console.now = console.now.plus(Duration.ofHours(1));
      assertThat(status(busy)).isEqualTo(hour <= 12 ? 200 : 401);
      if (hour == 3) {
        assertThat(status(idle)).isEqualTo(401);
      }
    }
  }

  @Test
  void aSessionFollowsThePolicy() {
    String cookie = console.cookie("analyst");

    console.people.put("analyst", new Person("analyst", false, Set.of("FX"), true, Set.of()));
    assertThat(console.get("/v1/session", cookie).body()).contains("[\"FX\"]");

    console.people.remove("analyst");
    assertThat(status(cookie)).isEqualTo(401);

    console.people.put("analyst", TestConsole.ANALYST);
    assertThat(status(cookie)).isEqualTo(401);
  }

  @Test
  void aNewPasswordEndsEvenAnIdleSession() {
    String cookie = console.cookie("analyst");

    console.passwordStamp = "second";

    assertThat(status(cookie)).isEqualTo(401);
    assertThat(status(console.cookie("analyst"))).isEqualTo(200);
  }

  @Test
  void guessingIsSlowedByFormAndByBasicAlike() {
    assertThat(byBasic(PASSWORD).statusCode()).isEqualTo(200);
    for (int i = 0; i < Passwords.FREE_TRIES; i++) {
      assertThat(console.tryPassword("analyst", "guess").statusCode()).isEqualTo(401);
    }

    assertThat(byBasic(PASSWORD).body()).contains("TOO_MANY", "in 1 s");
    assertThat(console.tryPassword("owner", PASSWORD).statusCode()).isEqualTo(200);

    console.now = console.now.plusSeconds(1);
    assertThat(byBasic("guess").statusCode()).isEqualTo(401);
    assertThat(console.tryPassword("analyst", PASSWORD).body()).contains("in 2 s");
    assertThat(console.audited.get(console.audited.size() - 1).details())
        .containsEntry("user", "analyst");

    console.now = console.now.plusSeconds(2);
    assertThat(byBasic(PASSWORD).statusCode()).isEqualTo(200);
  }

  @Test
  void noPasswordReachesTheAuditOrAReply() {
    console.cookie("analyst");
    console.tryPassword(PASSWORD, "analyst");
    HttpResponse<String> broken = console.postSession("{\"password\": \"" + PASSWORD + "\" x");

    assertThat(broken.statusCode()).isEqualTo(400);
    assertThat(console.audited).hasSize(3);
    assertThat(console.audited + broken.body()).doesNotContain(PASSWORD);
  }

  @Test
  void aLargeOrDeepBodyIsRefused() {
    assertThat(console.tryPassword("analyst", "x".repeat(Call.MAX_BODY_BYTES)).statusCode())
        .isEqualTo(413);
    assertThat(console.postSession("[".repeat(50_000)).statusCode()).isEqualTo(400);
  }

  @Test
  void aLinkWorksOnceAndBriefly() {
    String beforeTheStart = token(console, console.now.minusMillis(1));
    String first = token(console, console.now);
    String second = token(console, console.now);

    assertThat(redeem(beforeTheStart).statusCode()).isEqualTo(401);
    assertThat(redeem(first.replaceFirst("-", "-0")).statusCode()).isEqualTo(401);
    assertThat(redeem(first).body()).contains("\"name\":\"owner\"");
    assertThat(redeem(first).statusCode()).isEqualTo(401);
    console.now = console.now.plus(Links.LIFETIME).plusMillis(1);
    assertThat(redeem(second).statusCode()).isEqualTo(401);
    assertThat(console.audited.toString()).doesNotContain(first, second);
  }

  @Test
  void twoHomesShareNeitherCookiesNorLinks() {
    try (TestConsole other = new TestConsole(folder, "https://other.test", "the second secret")) {
      String set =
          other.tryPassword("owner", PASSWORD).headers().firstValue("Set-Cookie").orElseThrow();

      assertThat(set).endsWith("; HttpOnly; SameSite=Strict; Secure");
      assertThat(set).doesNotStartWith(console.cookie("owner").split("=", 2)[0]);
      assertThat(redeem(token(other, console.now)).statusCode()).isEqualTo(401);
    }
  }

  private int status(String cookie) {
    return console.get("/v1/session", cookie).statusCode();
  }

  private HttpResponse<String> byBasic(String password) {
    return send(console.request("/v1/session").header("Authorization", basic("analyst", password)));
  }

  private HttpResponse<String> redeem(String token) {
    return console.postSession("{\"token\": \"" + token + "\"}");
  }

  private static String token(TestConsole of, Instant made) {
    return Links.to(of.settings, "/", made).split("#token=", 2)[1];
  }
}
