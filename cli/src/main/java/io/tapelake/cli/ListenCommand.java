package io.tapelake.cli;

import io.tapelake.deploy.FeedClaims;
import io.tapelake.deploy.Settings;
import io.tapelake.events.TapelakeException;
import io.tapelake.events.live.FeedSettings;
import io.tapelake.events.live.LiveFeed;
import io.tapelake.ingest.FeedTypes;
import io.tapelake.ingest.Feeds;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Parameters;

@Command(
    name = "listen",
    description = "Runs the configured live feeds and watched folders, until it is stopped.")
final class ListenCommand extends Subcommand {
  @Parameters(paramLabel = "FEED", description = "The feeds to run. Default: all.")
  List<String> names = new ArrayList<>();

  @Override
  public Integer call() {
    Settings settings = tapelake.home().settings();
    Map<String, LiveFeed> chosen = new LinkedHashMap<>();
    for (FeedSettings feed : choose(settings.feeds())) {
      chosen.put(feed.name(), FeedTypes.create(feed, settings.kafka(), settings.catalog()));
    }

    try (FeedClaims claims = FeedClaims.take(tapelake.home(), chosen.keySet());
        Feeds feeds = connect(settings)) {
      // On Ctrl-C the JVM lasts only as long as its hooks.
      Thread hook = new Thread(feeds::close);
      Runtime.getRuntime().addShutdownHook(hook);
      try {
        chosen.forEach(feeds::start);
        log("Listening. Stop with Ctrl-C.");
        new CountDownLatch(1).await();
      } catch (InterruptedException e) {
        log("Stopping.");
      } finally {
        Runtime.getRuntime().removeShutdownHook(hook);
      }
    }

    return ExitCode.OK;
  }

  private List<FeedSettings> choose(List<FeedSettings> feeds) {
    List<String> known = feeds.stream().map(FeedSettings::name).toList();
    if (known.isEmpty()) {
      throw new TapelakeException(
          "Cannot listen: tapelake.properties in "
              + tapelake.home()
              + " has no feed.NAME.type line.");
    }

    for (String name : names) {
      if (!known.contains(name)) {
        throw new TapelakeException("Cannot find feed " + name + " among " + known + ".");
      }
    }

    return feeds.stream().filter(feed -> names.isEmpty() || names.contains(feed.name())).toList();
  }

  // Recording goes on without Flink or Trino, so the whole stack is not insisted on.
  private Feeds connect(Settings settings) {
    try {
      return new Feeds(settings.kafka(), settings.catalog(), this::log);
    } catch (TapelakeException e) {
      tapelake.stack().requireRunning();
      throw e;
    }
  }

  private void log(String line) {
    tapelake.terminal().say(Instant.now().truncatedTo(ChronoUnit.SECONDS) + " " + line);
  }
}
