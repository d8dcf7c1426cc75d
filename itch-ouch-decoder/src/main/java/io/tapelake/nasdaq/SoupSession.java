package io.tapelake.nasdaq;

import io.tapelake.events.Channel;
import io.tapelake.events.Column;
import io.tapelake.events.EventTable;
import io.tapelake.events.TapelakeException;
import io.tapelake.events.live.Gateway;
import io.tapelake.events.live.LiveSink;
import io.tapelake.events.live.Selection;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/** One session of a live SoupBinTCP feed, with its sink and its place. It outlives connections. */
abstract class SoupSession {
  final String name;
  final LiveSink sink;

  /** The number of the message to ask for. */
  long next = 1;

  /** The number after the highest that the server is known to have. */
  long announced;

  boolean ended;

  private SoupSession(String name, LiveSink sink) {
    this.name = name;
    this.sink = sink;
  }

  /** The channel that the session's numbers belong to. */
  abstract Channel channel();

  /** Takes the message whose number is {@link #next}. */
  abstract void accept(Slice message, Arrival arrival);

  static SoupSession itch(String name, LiveSink sink, ItchSession itch) {
    SoupSession session =
        new SoupSession(name, sink) {
          @Override
          Channel channel() {
            return itch.channel();
          }

          @Override
          void accept(Slice message, Arrival arrival) {
            itch.accept(next++, message, arrival, sink);
          }
        };
    session.next = itch.next();
    return session;
  }

  /** Goes on at the first number that is not stored, by the rule of {@link SessionDays#began}. */
  static SoupSession ouch(
      Soup.Accepted login,
      Function<LocalDate, OuchAccount> accounts,
      LocalDate today,
      LiveSink sink,
      Gateway gateway) {
    Function<LocalDate, Ouch> sessions =
        day -> new Ouch(login.session(), sink, accounts.apply(day), gateway);
    Ouch session = sessions.apply(today);
    if (session.highest == 0) {
      LocalDate day =
          SessionDays.began(today, past -> sessions.apply(past).highest, login.reached());
      session = day.equals(today) ? session : sessions.apply(day);
    }

    SessionDays.sayIfEarlier(session.channel(), today, gateway);
    return session;
  }

  private static final class Ouch extends SoupSession {
    private final OuchAccount account;
    private final OuchAccount.Twins twins = new OuchAccount.Twins();
    private final long highest;

    Ouch(String name, LiveSink sink, OuchAccount account, Gateway gateway) {
      super(name, sink);
      this.account = account;
      TreeMap<Long, Long> withoutEvents = new TreeMap<>();
      sink.delivered(account.channel(name))
          .forEach(range -> withoutEvents.put(range.first(), range.last()));
      TreeMap<Long, byte[]> stored = new TreeMap<>();
      gateway.replay(
          new Selection(
              EventTable.ORDERS,
              List.of(Column.SEQUENCE, Column.RAW, Column.EXTRA),
              Map.of(Column.CHANNEL, Set.of(account.channel().name())),
              account.channel().day()),
          row -> {
            if (row.has(Column.SEQUENCE) && isOfSession(row.strings(Column.EXTRA), name)) {
              stored.put(
                  row.number(Column.SEQUENCE), Objects.requireNonNull(row.bytes(Column.RAW)));
            }
          });
      this.highest =
          Math.max(
              stored.isEmpty() ? 0 : stored.lastKey(),
              withoutEvents.isEmpty() ? 0 : withoutEvents.lastEntry().getValue());
      while (stored.containsKey(next) || withoutEvents.containsKey(next)) {
        byte[] message = stored.remove(next);
        if (message != null) {
          account.recall(Soup.SEQUENCED, Slice.of(message), next, twins);
        }

        next = withoutEvents.getOrDefault(next, next) + 1;
      }
    }

    @Override
    Channel channel() {
      return account.channel(name);
    }

    @Override
    void accept(Slice message, Arrival arrival) {
      account.accept(Soup.SEQUENCED, message, twins, name, next++, arrival, sink);
      if (account.foreign() != null) {
        throw new TapelakeException("Cannot read session " + name + ": " + account.foreign() + ".");
      }
    }

    private static boolean isOfSession(List<String> extra, String name) {
      for (int i = 0; i < extra.size(); i += 2) {
        if (extra.get(i).equals(OuchAccount.SESSION)) {
          return extra.get(i + 1).equals(name);
        }
      }

      return false;
    }
  }
}
