package io.tapelake.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.remote.RemoteWebDriver;
import org.openqa.selenium.support.ui.WebDriverWait;

/** Headless Chromium. Both programs are named outright, so Selenium fetches and reports nothing. */
final class Browser implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final ObjectMapper JSON = new ObjectMapper();

  final RemoteWebDriver driver;
  final Path downloads;

  private final ChromeDriverService service;

  Browser(Path folder) throws IOException {
    File chromium = program("chromium", "chromium-browser", "google-chrome");
    File chromedriver = program("chromedriver");
    this.downloads = Files.createDirectory(folder.resolve("downloads"));
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(chromium)
            .addArguments(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                "--window-size=1440,900",
                "--user-data-dir=" + folder.resolve("profile"))
            .setExperimentalOption(
                "prefs", Map.of("download.default_directory", downloads.toString()));
    if ("root".equals(System.getProperty("user.name"))) {
      options.addArguments("--no-sandbox");
    }

    options.setCapability("goog:loggingPrefs", Map.of("browser", "WARNING", "performance", "ALL"));
    this.service =
        new ChromeDriverService.Builder()
            .usingDriverExecutable(chromedriver)
            .usingAnyFreePort()
            .build();
    service.start();
    try {
      this.driver = new RemoteWebDriver(service.getUrl(), options, false);
    } catch (RuntimeException e) {
      service.stop();
      throw e;
    }
  }

  /** Waits for the element. */
  WebElement find(String selector) {
    await(selector, () -> !driver.findElements(By.cssSelector(selector)).isEmpty());
    return driver.findElement(By.cssSelector(selector));
  }

  /** Waits for a button or link with this text, and clicks it. */
  void click(String text) {
    By control = By.xpath("//*[self::button or self::a][normalize-space() = '" + text + "']");
    await(text, () -> !driver.findElements(control).isEmpty());
    driver.findElement(control).click();
  }

  void press(CharSequence key) {
    new Actions(driver).sendKeys(key).perform();
  }

  /** The text of each element that matches now. */
  List<String> texts(String selector) {
    return strings(
        "return [...document.querySelectorAll(arguments[0])].map((each) => each.textContent)",
        selector);
  }

  List<String> strings(String script, Object... arguments) {
    return ((List<?>) driver.executeScript(script, arguments))
        .stream().map(String::valueOf).toList();
  }

  /** Fails at once if the page shows an error. */
  void await(String what, BooleanSupplier condition) {
    new WebDriverWait(driver, PATIENCE, Duration.ofMillis(40))
        .withMessage(what)
        .until(
            any -> {
              assertThat(texts(".state.error")).as("errors while awaiting " + what).isEmpty();
              return condition.getAsBoolean();
            });
  }

  /** Waits for the page to show one. */
  String error() {
    return new WebDriverWait(driver, PATIENCE)
        .until(any -> driver.findElement(By.cssSelector(".state.error")))
        .getText();
  }

  /** After requests that were meant to be refused, each of which Chromium logs. */
  void forgetLogs() {
    driver.get("about:blank");
    driver.manage().logs().get("browser");
  }

  /** Since the last call, pages have logged no problem, and asked only their own server. */
  void assertQuiet() {
    assertThat(driver.manage().logs().get("browser").getAll()).isEmpty();
    URI page = URI.create(driver.getCurrentUrl());
    List<String> asked =
        driver.manage().logs().get("performance").getAll().stream()
            .flatMap(Browser::request)
            .filter(url -> url.matches("(?s)(http|ws).*"))
            .toList();
    assertThat(asked).isNotEmpty().allMatch(url -> url.startsWith(page.resolve("/").toString()));
  }

  @Override
  public void close() {
    try {
      driver.quit();
    } finally {
      service.stop();
    }
  }

  private static Stream<String> request(LogEntry entry) {
    try {
      JsonNode message = JSON.readTree(entry.getMessage()).path("message");
      return message.path("method").asText().equals("Network.requestWillBeSent")
          ? Stream.of(message.at("/params/request/url").asText())
          : Stream.empty();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static File program(String... names) {
    String missing =
        "Cannot find " + names[0] + " on the PATH, so the console's pages are not tested";
    return Stream.of(names)
        .flatMap(
            name ->
                Stream.of(System.getenv("PATH").split(File.pathSeparator))
                    .map(folder -> new File(folder, name)))
        .filter(File::canExecute)
        .findFirst()
        .orElseGet(
            () -> {
              assertThat(Boolean.getBoolean("tapelake.require-programs")).as(missing).isFalse();
              System.err.println(missing);
              return abort(missing);
            });
  }
}
