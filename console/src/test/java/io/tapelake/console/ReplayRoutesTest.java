package io.tapelake.console;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReplayRoutesTest {
  private static final String HOUR = "symbol=A&from=2026-03-02T15:00:00Z&to=2026-03-02T16:00:00Z";

  /** This console has no lake, so a request that got as far as reading would fail otherwise. */
  @Test
  void refusesTooMuchOrNonsenseBeforeItReadsAnything(@TempDir Path scratch) {
    Map<String, String> culprits =
        Map.of(
            "/v1/replay?" + HOUR + "&after=5001",
            "after",
            "/v1/replay?" + HOUR + "&at=2026-03-02T16:00:00.000000001Z",
            "at",
            "/v1/replay?" + HOUR + "&depth=0",
            "depth",
            "/v1/depth?" + HOUR + "&slices=2001",
            "slices",
            "/v1/depth?symbol=A&from=2&to=1",
            "to",
            "/v1/activity?symbol=A&from=2026-03-02T00:00:00Z&to=2026-03-04T00:00:00Z",
            "to",
            "/v1/fills?from=1&to=2",
            "symbol",
            "/v1/book?symbol=A&at=" + Long.MAX_VALUE,
            "at",
            "/v1/orders?id=1&date=2026-02-30",
            "date");
    try (TestConsole console = new TestConsole(scratch)) {
      String cookie = console.cookie("analyst");
      culprits.forEach(
          (path, name) -> {
            HttpResponse<String> reply = console.get(path, cookie);
            assertThat(reply.statusCode()).as(path).isEqualTo(400);
            assertThat(reply.body()).as(path).contains("`" + name + "`");
          });
    }
  }
}
