package io.tapelake.cli;

import static io.tapelake.cli.SharedStack.run;
import static io.tapelake.cli.SharedStack.sql;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.deploy.Home;
import io.tapelake.deploy.HomeConsole;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** The alert page, the explorer and an order's life, in real Chromium. */
@ExtendWith(SharedStack.class)
@Timeout(400)
class ReplayPagesTest {
  private static final String MARKUP = "<img src=x onerror=alert(1)>";

  // Its bids from the touch down and then its offers from the touch up, as `book` lists them.
  private static final String LADDER =
      """
      const rows = (side) => [...document.querySelectorAll(`.ladder tr[data-side=${side}]`)];
      const plain = (cell) => cell.textContent.replaceAll(",", "").replace(/\\.0*$|(\\.\\d*?)0+$/, "$1");
      return [...rows("BUY"), ...rows("SELL").reverse()]
        .map((row) => [row.dataset.side, ...[...row.cells].slice(0, 3).map(plain)].join());""";

  private static Browser browser;
  private static String demoLink;

  @TempDir Path files;

  @BeforeAll
  static void open(@TempDir Path folder) throws IOException {
    browser = new Browser(folder);
  }

  @AfterAll
  static void close() {
    if (browser != null) {
      browser.close();
    }
  }

  @Test
  void fromTheDemosLinkToAClosedAlertAndAPackThatVerifies() {
    browser.driver.get(demo());
    assertThat(browser.find("h1").getText()).isEqualTo("Spoofing by OWNER-169 in NH7");
    assertThat(browser.texts(".thirds tbody tr"))
        .contains("Share that was withdrawn100%at least 90%");
    assertLadderIsTheBookOf("NH7");
    assertThat(browser.texts(".ladder tr.owned :is(.price, td.own)"))
        .containsExactly("19.12", "3,100");
    stepToTheFill("NH7");
    assertThat(event()).isEqualTo("OWNER-169 sold 300 at 19.12");
    browser.click("1 message");
    assertThat(browser.find(".messages").getText()).contains("8=FIX", "│55=NH7│");

    // The walk-through opens the linked alert's case, and an alert has one case for good.
    String[] other =
        sql("""
                SELECT alert_id, symbol FROM current_alerts
                WHERE trading_date = DATE '2026-03-02' AND rule = 'spoofing' AND owner <> 'OWNER-169'
                  AND status = 'OPEN' AND alert_id NOT IN (SELECT id FROM cases, UNNEST(alert_ids) AS t (id))
                ORDER BY start_ns, alert_id""")
            .get(0)
            .split(",", -1);
    browser.driver.get(demoLink.replaceFirst("/alerts/.*", "/?rule=spoofing&date=2026-03-02"));
    browser.find("a[href='/alerts/" + other[0] + "']").click();
    stepToTheFill(other[1]);

    browser.click("Close alert");
    browser.find("dialog textarea").sendKeys(MARKUP);
    browser.find("dialog .primary").click();
    assertThat(browser.find(".history .note").getText()).isEqualTo(MARKUP);
    String caseId = browser.find(".case-state").getText().replaceFirst(".*Closed · ", "");
    assertThat(run("case", "list", "--all", "--alert", other[0]).lines().get(1))
        .startsWith(caseId + ",CLOSED");

    browser.click("Download evidence");
    Path pack = browser.downloads.resolve(browser.find(".casework code").getText());
    browser.await("the download", () -> Files.exists(pack));
    assertThat(run("evidence", "verify", pack).lines())
        .anyMatch(line -> line.startsWith("case.jsonl,OK"))
        .anyMatch(line -> line.startsWith("alert-1/book.json,OK"));
    browser.assertQuiet();
  }

  @Test
  void stepsOverTheEndsOfPagesAndKeepsItsPlaceInTheAddress() {
    demo();
    String day = " FROM market_data WHERE venue = 'DEMO' AND trading_date = DATE '2026-03-02' ";
    String symbol = sql("SELECT symbol" + day + "GROUP BY 1 ORDER BY count(*) DESC LIMIT 1").get(0);
    List<String> numbers =
        sql(
            "SELECT sequence"
                + day
                + "AND symbol = '"
                + symbol
                + "' ORDER BY ts_ns, sequence LIMIT 2500");
    String window = "from=2026-03-02T05:00:00Z&to=2026-03-03T04:00:00Z&account=nobody";
    open("/explorer?venue=DEMO&symbol=" + symbol + "&" + window);

    hold("ArrowRight", 2500);
    assertThat(browser.texts(".ladder-time data")).containsExactly(numbers.get(2499));
    assertLadderIsTheBookOf(symbol);
    hold("ArrowLeft", 900);
    assertThat(browser.texts(".ladder-time data")).containsExactly(numbers.get(1599));
    assertLadderIsTheBookOf(symbol);

    reload();
    assertThat(browser.texts(".ladder-time data")).containsExactly(numbers.get(1599));
    String paused = time();
    browser.press(Keys.SPACE);
    browser.await("play", () -> !time().equals(paused));
    browser.press(Keys.SPACE);
    assertLadderIsTheBookOf(symbol);
    browser.assertQuiet();
  }

  @Test
  void showsExactNumbersMarkupAsTextAndAFillBeforeAndAfterItsBust() throws IOException {
    String symbol = "<B>&LT;";
    SpoofedDay day =
        new SpoofedDay(
            new SpoofedDay.Names(
                LocalDate.of(2025, 6, 19), "PAGE", symbol, MARKUP, Long.MAX_VALUE - 20, 123_457));
    day.add(60_000, 10, 'B', 200, 998);
    day.add(60_000, 11, 'B', 400, 998);
    run("ingest", day.writeItch(files), day.writeLog(files)).lines();
    String subject = "/explorer?symbol=" + URLEncoder.encode(symbol, StandardCharsets.UTF_8);

    open(subject + "&at=2025-06-19T14:01:00.000123457Z&step=0");
    for (String level : List.of("BUY,9.98,100,1", "BUY,9.98,300,2", "BUY,9.98,700,3")) {
      browser.press(Keys.ARROW_RIGHT);
      assertThat(assertLadderIsTheBookOf(symbol)).contains(level);
      assertThat(time()).isEqualTo("2025-06-19T14:01:00.000123457Z");
    }

    browser.press(Keys.ARROW_LEFT);
    reload();
    assertThat(event()).endsWith("order 9223372036854775797");
    assertThat(browser.find(".ladder-notes").getText())
        .contains("may be incomplete", "without the start of the day");

    run("ingest", day.busted().writeLog(files)).lines();
    browser.await("the bust", () -> sql("SELECT 1 FROM executions WHERE venue = 'PAGE'").isEmpty());
    open(subject + "&at=2025-06-19T14:00:00.3Z");
    assertThat(browser.texts(".ladder td.own"))
        .filteredOn(text -> !text.isEmpty())
        .containsExactly("100", "5,000");
    browser.press("]");
    assertLadderIsTheBookOf(symbol);
    assertThat(time()).isEqualTo("2025-06-19T14:00:00.500123457Z");
    assertThat(event()).isEqualTo("Account " + MARKUP + " sold 100 at 10.03, later busted");
    assertThat(browser.find(".fills .empty").getText()).contains("No fills");

    browser.click("Show what was known before it arrived");
    assertThat(browser.find(".fills tbody").getText()).contains("Sell 100 10.03 PAGE " + MARKUP);
    assertThat(browser.find(".events").getText())
        .contains("9223372036854775795")
        .doesNotContain("ust");

    browser.driver.get(link("/orders?id=9223372036854775795&date=2025-06-19"));
    assertThat(browser.find(".panel h2").getText())
        .startsWith("Sell 100 " + symbol)
        .contains(MARKUP);
    assertThat(browser.texts(".panel:first-child td:nth-child(3)"))
        .containsExactly("New", "Fill", "Bust");
    assertThat(browser.texts("td code")).hasSize(3).allMatch(raw -> raw.contains("│1=" + MARKUP));
    assertThat(browser.texts("main img")).isEmpty();
    browser.assertQuiet();
  }

  @Test
  void aMaskedAnalystGetsTheStoryOfTheirDesksAlertAndNothingOfAnothers() throws IOException {
    String alert = demo().replaceFirst("#.*", "");
    String password = People.add("replay-analyst", "{desks: [AGENCY-2]}", files.resolve("home"));
    String foreign =
        sql("SELECT alert_id FROM alerts WHERE trading_date = DATE '2026-03-02' AND desk <> 'AGENCY-2' ORDER BY 1")
            .get(0);
    browser.driver.get(link("/orders"));
    browser.click("Sign out");
    browser.find(".sign-in");
    browser.driver.get(alert);
    browser.find("[name=user]").sendKeys("replay-analyst", Keys.TAB, password, Keys.ENTER);

    settle();
    assertThat(browser.texts(".story li")).hasSize(3).anyMatch(line -> line.contains(" sold 300 "));
    assertThat(browser.texts(".ladder tr.owned td.own")).containsExactly("3,100");
    browser.click("1 message");
    assertThat(browser.find(".messages").getText()).contains("hidden by the access policy");
    assertThat(browser.driver.getPageSource()).doesNotContain("OWNER-1", "ACCT-1", "Close alert");

    browser.driver.get(alert.replaceFirst("[^/]+$", foreign));
    assertThat(browser.error()).contains("Cannot find alert");
    browser.forgetLogs();
  }

  /** Runs the demo once, and gives the link that it ends with. */
  private static String demo() {
    if (demoLink == null) {
      Run demo = run("demo");
      assertThat(demo.status()).as(demo.err()).isZero();
      demoLink = demo.err().lines().reduce((any, last) -> last).orElseThrow().strip();
    }

    return demoLink;
  }

  /** By the owner's acts, and then one event back and forth. */
  private static void stepToTheFill(String symbol) {
    settle();
    browser.press(Keys.HOME);
    settle();
    for (int acts = 0; !event().matches(".* (sold|bought) .*"); acts++) {
      assertThat(acts).isLessThan(20);
      browser.press("]");
      settle();
    }

    List<String> after = assertLadderIsTheBookOf(symbol);
    browser.press(Keys.ARROW_LEFT);
    assertThat(assertLadderIsTheBookOf(symbol)).isNotEqualTo(after);
    browser.press(Keys.ARROW_RIGHT);
    assertThat(assertLadderIsTheBookOf(symbol)).isEqualTo(after);
  }

  private static List<String> assertLadderIsTheBookOf(String symbol) {
    settle();
    String venue = browser.find(".ladder [aria-pressed=true]").getText();
    List<Object> command =
        new ArrayList<>(List.of("book", symbol, "--venue", venue, "--at", time()));
    browser.texts(".ladder-time data").forEach(number -> command.add("--sequence=" + number));
    List<String> book = run(command.toArray()).lines();
    List<String> ladder = browser.strings(LADDER);
    assertThat(ladder).isNotEmpty().isEqualTo(book.subList(1, book.size()));
    return ladder;
  }

  /** As a key that is held down, but far faster than WebDriver types. */
  private static void hold(String key, int times) {
    browser.driver.executeScript(
        "for (let i = 0; i < arguments[1]; i++) document.dispatchEvent(new KeyboardEvent('keydown', {key: arguments[0]}))",
        key,
        times);
    settle();
  }

  private static void reload() {
    settle();
    Instant at = Instant.parse(time());
    String place = "at=%d%09d".formatted(at.getEpochSecond(), at.getNano());
    String step = browser.find(".ladder-time time").getDomAttribute("data-step");
    browser.await(place, () -> browser.driver.getCurrentUrl().endsWith(place + "&step=" + step));
    browser.driver.navigate().refresh();
    settle();
    assertThat(Instant.parse(time())).isEqualTo(at);
  }

  private static void open(String path) {
    browser.driver.get(link(path));
    settle();
  }

  private static String link(String path) {
    return HomeConsole.link(Home.at(SharedStack.home()), path);
  }

  private static void settle() {
    browser.find(".ladder[aria-busy=false]");
  }

  private static String time() {
    return browser.strings("return [document.querySelector('.ladder-time time').dateTime]").get(0);
  }

  private static String event() {
    return browser.texts(".ladder-event").get(0);
  }
}
