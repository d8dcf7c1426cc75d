package io.tapelake.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.ServerSocket;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HomeConsoleTest {
  private static final String SECRET = "console.secret=0123456789abcdef\n";

  @TempDir Path folder;

  @Test
  void aLinkNeedsAConsole() {
    assertThatThrownBy(() -> HomeConsole.link(home(""), "/"))
        .hasMessageContaining("the console is not running: run `tapelake up");
    assertThat(
            HomeConsole.link(
                home(SECRET + "console.port=8080\nconsole.url=https://c.test/"), "/tca"))
        .startsWith("https://c.test/tca#token=");
  }

  @Test
  void settingsThatCannotWorkAreRefused() {
    assertRefused("", "without console.port and console.secret");
    assertRefused("console.port=8080\nconsole.secret=short", "under 16 characters");
    assertRefused(SECRET + "console.port=8080\nconsole.bind=0.0.0.0", "set console.url too");
    assertRefused(SECRET + "console.port=8080\nconsole.url=https://c.test/a", "may hold no path");
  }

  @Test
  void aTakenPortIsNamed() throws IOException {
    try (ServerSocket taken = new ServerSocket()) {
      taken.bind(Ports.address(0));
      Home home = home(SECRET + "console.port=" + taken.getLocalPort());

      assertThatThrownBy(() -> HomeConsole.serve(home, line -> {}))
          .hasMessageStartingWith("Cannot serve the console on port " + taken.getLocalPort());
      assertThatThrownBy(() -> new LocalStack(home).up(line -> {}))
          .hasMessageContaining("is taken: free it, or change console.port");
    }
  }

  private void assertRefused(String settings, String cause) {
    assertThatThrownBy(() -> HomeConsole.settings(home(settings).settings()))
        .hasMessageContaining(cause);
  }

  private Home home(String settings) {
    Home home = Home.at(folder);
    Disk.write(home.settingsFile(), settings);
    return home;
  }
}
