package io.tapelake.nasdaq;

import io.tapelake.events.live.CommitPace;
import io.tapelake.events.live.FeedSettings;
import io.tapelake.events.live.Gateway;
import io.tapelake.events.live.LiveFeed;
import io.tapelake.events.live.LiveSink;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.time.Clock;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Logs in to a SoupBinTCP server and receives ITCH 5.0, or the exchange's side of an OUCH port. It
 * reconnects by itself, and shares its channels with {@link Capture}.
 */
public final class SoupFeed implements LiveFeed {
  private static final List<String> PROTOCOLS = List.of("itch", "ouch", "ouch-4.2", "ouch-5.0");
  private static final String ADDRESS = "[0-9.]+|.*:.*";

  private final FeedSettings settings;
  private final Clock clock;
  private final InetSocketAddress server;
  private final String protocol;
  private final String user;
  private final String password;
  private final String wantedSession;
  private final String venue;
  private final @Nullable String channel;
  private final Duration timeout;
  private final long reconnectMillis;

  /** Reads and checks the keys, and opens nothing. */
  public SoupFeed(FeedSettings settings) {
    this(settings, Clock.systemUTC());
  }

  SoupFeed(FeedSettings settings, Clock clock) {
    this.settings = settings;
    this.clock = clock;
    this.server = settings.address("server");
    this.protocol = settings.text("protocol").toLowerCase(Locale.ROOT);
    if (!PROTOCOLS.contains(protocol)) {
      throw settings.bad("protocol", "it is not one of " + String.join(", ", PROTOCOLS));
    }

    this.user = field(settings, "username", settings.text("username"), 6);
    this.password = field(settings, "password", settings.text("password"), 10);
    this.wantedSession = field(settings, "session", settings.optional("session").orElse(""), 10);
    this.venue = settings.venue().orElse("XNAS");
    this.channel = settings.optional("channel").orElse(null);
    if (channel == null && !protocol.equals("itch") && !server.getHostString().matches(ADDRESS)) {
      throw settings.bad(
          "server",
          "an OUCH channel is named after the server's address, which a host name does not fix;"
              + " give the address, or name the channel with the key channel");
    }

    this.timeout = Duration.ofMillis(settings.number("timeout-ms", 15_000, 100, 600_000));
    this.reconnectMillis = settings.number("reconnect-ms", 1000, 1, 600_000);
  }

  @Override
  public void run(Gateway gateway) throws IOException, InterruptedException {
    gateway.ready("takes SoupBinTCP from " + place());
    Run run = new Run(gateway);
    try {
      run.untilInterrupted();
      run.settle();
    } finally {
      run.drop();
    }

    throw new InterruptedException();
  }

  private String place() {
    return server.getHostString() + ":" + server.getPort();
  }

  private static String field(FeedSettings settings, String key, String value, int size) {
    if (!value.matches("[ -~]{0," + size + "}")) {
      throw settings.bad(key, "SoupBinTCP allows at most " + size + " ASCII characters");
    }

    return value;
  }

  private final class Run {
    private final Gateway gateway;
    private @Nullable SoupSession session;
    private String lastSaid = "";

    Run(Gateway gateway) {
      this.gateway = gateway;
    }

    void untilInterrupted() {
      try {
        while (true) {
          try {
            connect();
            continue;
          } catch (IOException e) {
            commit();
            say("Cannot receive from " + place() + ": " + e.getMessage() + ". Trying again.");
          }

          Thread.sleep(reconnectMillis);
        }
      } catch (InterruptedException stopped) {
        // The caller commits, which it could not do with the thread's flag set.
      }
    }

    void commit() {
      if (session != null) {
        session.sink.commit();
      }
    }

    /** Commits, with a gap for what the server had and did not send. A later run may fill it. */
    void settle() {
      if (session != null && session.announced > session.next) {
        gap(session, session.announced);
      }

      commit();
    }

    void drop() {
      SoupSession old = session;
      session = null;
      if (old != null) {
        old.sink.close();
      }
    }

    /** Returns when the next login should follow at once. */
    private void connect() throws IOException, InterruptedException {
      InetSocketAddress address = new InetSocketAddress(server.getHostString(), server.getPort());
      if (address.isUnresolved()) {
        throw new UnknownHostException("its host has no address");
      }

      SoupSession known = session;
      Soup.Accepted login;
      try (SoupClient client = new SoupClient(timeout)) {
        // Where to go on depends on the session, so a first login only asks for its name.
        client.login(
            address,
            user,
            password,
            known == null ? wantedSession : known.name,
            known == null ? 0 : known.next);
        login = awaitLogin(client);
        if (known != null && known.name.equals(login.session())) {
          receive(client, known, login.sequence());
        }
      }

      leave();
      SoupSession opened = open(login, address);
      opened.announced = known == null ? login.sequence() : 0;
      session = opened;
      if (known != null) {
        throw new IOException("it has moved on to session " + login.session());
      }
    }

    private Soup.Accepted awaitLogin(SoupClient client) throws IOException, InterruptedException {
      while (!Thread.interrupted()) {
        int type = client.poll();
        if (type == Soup.LOGIN_REJECTED && client.payload().u8(0) == 'A') {
          throw settings.bad("password", place() + " does not accept it with this username");
        } else if (type == Soup.LOGIN_REJECTED) {
          leave();
          throw new IOException("it does not have the session");
        } else if (type == Soup.LOGIN_ACCEPTED || type == Soup.SEQUENCED) {
          Soup.Accepted login = type == Soup.SEQUENCED ? null : Soup.Accepted.of(client.payload());
          if (login == null) {
            throw new IOException("it did not answer the login with a session and a number");
          }

          return login;
        }
      }

      throw new InterruptedException();
    }

    private void receive(SoupClient client, SoupSession current, long first)
        throws IOException, InterruptedException {
      if (first == 0) {
        throw new IOException("it did not say at which message it starts");
      }

      if (first < current.next && !Arrival.now(clock).date().equals(current.channel().day())) {
        leave();
        throw new IOException("session " + current.name + " has started again");
      }

      if (first > current.next) {
        gap(current, first);
      }

      current.next = first;
      CommitPace pace = new CommitPace();
      while (!Thread.interrupted()) {
        int type = client.poll();
        if (type == Soup.SEQUENCED) {
          current.accept(client.payload(), Arrival.now(clock));
          lastSaid = "";
        } else if (type == Soup.END_OF_SESSION) {
          current.ended = true;
          throw new IOException("session " + current.name + " has ended");
        }

        boolean overdue = pace.isOverdue();
        if (overdue || !client.hasInput()) {
          pace.commit(current.sink::commit, type == Soup.SEQUENCED && !overdue);
        }
      }

      throw new InterruptedException();
    }

    private void gap(SoupSession current, long end) {
      current.sink.gap(current.channel(), current.next, end - 1);
      say(
          "Messages "
              + current.next
              + " to "
              + (end - 1)
              + " did not arrive, and are recorded as a gap.");
    }

    /** Gives up a session that the server no longer offers. */
    private void leave() {
      settle();
      if (session != null && !session.ended) {
        say(
            "Session "
                + session.name
                + " is gone, and its end was not seen. Load a capture for any messages from "
                + session.next
                + " on.");
      }

      drop();
    }

    private SoupSession open(Soup.Accepted login, InetSocketAddress address) {
      LocalDate today = Arrival.now(clock).date();
      LiveSink sink = gateway.open();
      try {
        if (protocol.equals("itch")) {
          Function<LocalDate, ItchSession> sessions =
              date -> new ItchSession(new VenueDay(venue, date), channel, login.session());
          return SoupSession.itch(
              login.session(),
              sink,
              SessionDays.resume(sessions, today, login.reached(), sink, gateway));
        }

        String port = address.getAddress().getHostAddress() + ":" + address.getPort();
        String name = Objects.requireNonNullElse(channel, OuchAccount.name(venue, port));
        Function<LocalDate, OuchAccount> accounts =
            date ->
                new OuchAccount(new VenueDay(venue, date), name, OuchVersion.allowedBy(protocol));
        return SoupSession.ouch(login, accounts, today, sink, gateway);
      } catch (RuntimeException e) {
        sink.close();
        throw e;
      }
    }

    // A server that stays away would otherwise fill the log.
    private void say(String sentence) {
      if (!sentence.equals(lastSaid)) {
        lastSaid = sentence;
        gateway.say(sentence);
      }
    }
  }
}
