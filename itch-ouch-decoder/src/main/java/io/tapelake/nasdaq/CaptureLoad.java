package io.tapelake.nasdaq;

import io.tapelake.events.Channel;
import io.tapelake.events.DecodeOptions;
import io.tapelake.events.Event;
import io.tapelake.events.FeedException;
import io.tapelake.events.MessageSink;
import io.tapelake.events.Origin;
import io.tapelake.events.live.Selection;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What the connections and datagrams of one capture share: sessions, channels and a verdict. */
final class CaptureLoad {
  static final int MAX_SESSIONS = 256;

  private final DecodeOptions options;
  private final String venue;
  private final MessageSink sink;
  private final Allowance allowance;
  private final BiConsumer<Selection, Consumer<Event>> stored;
  private final Map<List<Object>, ItchSession> sessions = new HashMap<>();
  private final Map<List<Object>, OuchAccount> accounts = new HashMap<>();
  private final Map<OuchAccount, Numbering> numberings = new HashMap<>();
  private @Nullable Channel packets;
  private long identity;
  private @Nullable LocalDate latestDate;
  private long latestSecond;
  private @Nullable String login;
  private @Nullable String mismatch;
  private boolean hasTransport;
  private boolean hasMessages;
  private boolean proven;

  private record Numbering(String session, long next, OuchAccount.Twins twins) {}

  CaptureLoad(
      DecodeOptions options,
      MessageSink sink,
      Allowance allowance,
      BiConsumer<Selection, Consumer<Event>> stored) {
    this.stored = stored;
    this.options = options;
    this.venue = FileNames.venue(options);
    this.sink = sink;
    this.allowance = allowance;
  }

  MessageSink sink() {
    return sink;
  }

  Allowance allowance() {
    return allowance;
  }

  @Nullable String protocol() {
    return options.protocol();
  }

  LocalDate date(Arrival arrival) {
    if (options.date() != null) {
      return options.date();
    }

    long second = Math.floorDiv(arrival.nanos(), VenueDay.NANOS_PER_SECOND);
    if (latestDate == null || (second != latestSecond && arrival.nanos() != Origin.UNKNOWN)) {
      latestDate = arrival.date();
      latestSecond = second;
    }

    return latestDate;
  }

  ItchSession itch(@Nullable String session, Arrival arrival) {
    LocalDate date = date(arrival);
    return sessions.computeIfAbsent(
        List.of(Optional.ofNullable(session), date),
        key -> new ItchSession(day(date), options.channel(), session));
  }

  OuchAccount account(String server, Arrival arrival) {
    LocalDate date = date(arrival);
    String name = Objects.requireNonNullElse(options.channel(), OuchAccount.name(venue, server));
    return accounts.computeIfAbsent(
        List.of(name, date),
        key -> {
          OuchAccount account =
              new OuchAccount(day(date), name, OuchVersion.allowedBy(options.protocol()));
          OuchHistory.recall(account, stored, arrival.nanos());
          return account;
        });
  }

  /** The count of twins for a numbered message, which goes on where a reconnect does. */
  OuchAccount.Twins twins(OuchAccount account, String session, long number, OuchAccount.Twins own) {
    Numbering last = numberings.get(account);
    boolean follows = last != null && last.next() == number && last.session().equals(session);
    OuchAccount.Twins twins = last != null && follows ? last.twins() : own;
    numberings.put(account, new Numbering(session, number + 1, twins));
    return twins;
  }

  /** Refuses the file if its first whole order is in a layout that Nasdaq does not have. */
  void judge(OuchAccount account, Arrival arrival) {
    hasMessages = true;
    proven |= account.isProven();
    if (!proven && account.foreign() != null) {
      throw new FeedException(
          "in packet "
              + arrival.packet()
              + ", "
              + account.foreign()
              + "; other venues' dialects of OUCH and ITCH, such as Japannext's, are not read");
    }
  }

  void noteMessage() {
    hasMessages = true;
    proven = true;
  }

  void noteTransport() {
    hasTransport = true;
  }

  void noteLogin(String session) {
    login = session;
  }

  /** Remembers why some traffic was not read, in case that none is. */
  void noteMismatch(String cause) {
    mismatch = mismatch == null ? cause : mismatch;
  }

  /** Refuses a whole capture in which there was nothing to read. */
  void requireFeed() {
    if (hasMessages) {
      return;
    } else if (mismatch != null) {
      throw new FeedException(mismatch);
    } else if (!hasTransport) {
      throw new FeedException("none of its packets is MoldUDP64 or SoupBinTCP over IPv4");
    } else if (login != null && options.protocol() == null) {
      throw new FeedException(
          "it has a SoupBinTCP login to session "
              + login
              + ", but no message to show that this is Nasdaq's ITCH or OUCH and not another"
              + " venue's dialect; if it is, name the protocol with --protocol");
    }
  }

  /** Names the file by the time and the addresses of its first packet. */
  void identify(Slice headers, Arrival arrival) {
    if (packets == null) {
      identity = Origin.HASH.hashLongLongToLong(headers.fingerprint(), arrival.nanos());
    }
  }

  /** Counts a packet that has no message. */
  void skip(MessageSink.Skip kind, Arrival arrival) {
    sink.skipped(packet(arrival), kind);
  }

  /** The place of a packet that gives no message, in a channel of this file's own. */
  Origin packet(Arrival arrival) {
    if (packets == null) {
      String name = "capture." + HexFormat.of().toHexDigits(identity);
      LocalDate date = arrival.nanos() == Origin.UNKNOWN ? options.date() : date(arrival);
      packets = new Channel(name, name, date, Channel.Identity.PREFIX);
    }

    long fingerprint = Origin.HASH.hashLongLongToLong(arrival.packet(), arrival.nanos());
    return new Origin(packets).next(packets, Origin.UNKNOWN, arrival.position(), fingerprint);
  }

  /** The place of SoupBinTCP's own packets and of stray bytes, which captures may share. */
  Origin upkeep(long fingerprint, Arrival arrival) {
    LocalDate date = date(arrival);
    String name = venue + ".soupbintcp";
    Channel channel = new Channel(name + "/" + date, name, date, Channel.Identity.CONTENT);
    return new Origin(channel).next(channel, Origin.UNKNOWN, arrival.position(), fingerprint);
  }

  private VenueDay day(LocalDate date) {
    if (sessions.size() + accounts.size() == MAX_SESSIONS) {
      throw new FeedException("it has more than " + MAX_SESSIONS + " sessions");
    }

    return new VenueDay(venue, date);
  }
}
