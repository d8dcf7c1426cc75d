package io.tapelake.fix;

import io.tapelake.events.DecodeOptions;
import io.tapelake.events.live.FeedSettings;
import io.tapelake.events.live.Gateway;
import io.tapelake.events.live.LiveFeed;
import java.io.IOException;
import java.util.List;
import quickfix.SessionID;

/**
 * The sessions of a QuickFIX/J settings file, as rows of {@code orders}. It only listens: it sends
 * no application message of its own.
 *
 * <p>A message counts as received once Kafka has it. After a crash, a session asks for all that
 * followed.
 */
public final class FixFeed implements LiveFeed {
  private static final List<String> RESETS =
      List.of("ResetOnLogon", "ResetOnDisconnect", "ResetOnError");

  private final String name;
  private final EngineSettings settings;
  private final DecodeOptions options;

  /**
   * Reads the keys {@code settings} and {@code venue}, and checks the file that the first names.
   */
  public FixFeed(FeedSettings feed) {
    this.name = feed.name();
    this.options = DecodeOptions.of(name).withVenue(feed.venue().orElse(null));
    this.settings = new EngineSettings(feed.path("settings"));
  }

  @Override
  public void run(Gateway gateway) throws IOException, InterruptedException {
    Recorder recorder = Recorder.start(name, new LiveDecoder(gateway, options));
    Sessions sessions = new Sessions(settings, recorder, gateway);
    Engine engine = new Engine(settings, sessions);
    try {
      warnOfResets(gateway);
      gateway.ready(engine.start());
      recorder.awaitFailure();
    } finally {
      try {
        engine.stop();
      } finally {
        sessions.close();
      }
    }
  }

  private void warnOfResets(Gateway gateway) {
    for (SessionID id : settings.sessions()) {
      for (String key : RESETS) {
        if (settings.isOn(id, key)) {
          gateway.say(id + " has " + key + "=Y, so what a crash loses cannot be resent.");
        }
      }
    }
  }
}
