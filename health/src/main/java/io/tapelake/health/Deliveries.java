package io.tapelake.health;

import io.tapelake.reference.Reference;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns what was delivered into the rows of feeds and channels, and judges the feeds. */
final class Deliveries {
  private Deliveries() {}

  static void reportFeeds(Activity activity, Reference calendars, Limits limits, Report report) {
    for (WatchedFeed feed : limits.feeds()) {
      Row row = report.add(new Row(Kind.FEED, feed.name()));
      Traffic traffic = activity.feeds.getOrDefault(feed.name(), new Traffic());
      row.set(
          Figure.LAST_MESSAGE,
          traffic.lastMessage.equals(Instant.MIN) ? null : traffic.lastMessage);
      Instant reach = activity.reach;
      if (reach == null) {
        row.set(Figure.STATE, "unknown");
        continue;
      }

      row.set(Figure.HEALTHY, true).setErrors(traffic.messages, traffic.deadLetters);
      row.set(
          Figure.STATE,
          judgeSilence(feed, traffic.lastMessage, reach, activity.now, calendars, row, report));
      if (traffic.deadLetters > traffic.messages * limits.maxErrorRate()) {
        report.fail(
            row,
            Check.ERRORS,
            "Feed %s could not read %d of its %s in the last %s; the limit is %s. See the table dead_letters."
                .formatted(
                    feed.name(),
                    traffic.deadLetters,
                    Words.count(traffic.messages, "message"),
                    Words.of(limits.errorWindow()),
                    Words.percent(limits.maxErrorRate())));
      }
    }
  }

  /**
   * Lists the channels that delivered last.
   *
   * @param backlogs those of all event tables, or null if one is not known
   */
  static void reportChannels(
      Activity activity, @Nullable List<Backlog> backlogs, int most, Report report) {
    List<Map.Entry<String, Traffic>> channels = new ArrayList<>(activity.channels.entrySet());
    channels.sort(
        Comparator.comparing((Map.Entry<String, Traffic> entry) -> entry.getValue().lastMessage)
            .reversed());
    if (channels.size() > most) {
      report.note(
          "Only the latest %d of %d channels are shown; `status --all` shows all."
              .formatted(most, channels.size()));
      channels.subList(most, channels.size()).clear();
    }

    channels.sort(Map.Entry.comparingByKey());
    for (Map.Entry<String, Traffic> channel : channels) {
      Traffic traffic = channel.getValue();
      Row row =
          report
              .add(new Row(Kind.CHANNEL, channel.getKey()))
              .set(Figure.TRADING_DATE, traffic.day)
              .set(Figure.POSITION, traffic.position())
              .set(Figure.LAST_EVENT, traffic.lastEvent)
              .setErrors(traffic.messages, traffic.deadLetters);
      if (backlogs != null) {
        addLag(row, backlogs, activity.now);
      }
    }
  }

  private static void addLag(Row channel, List<Backlog> backlogs, Instant now) {
    Waiting waiting = new Waiting();
    for (Backlog backlog : backlogs) {
      Waiting more = backlog.byChannel.getOrDefault(channel.name(), new Waiting());
      waiting.add(more.records, more.oldest);
    }

    boolean isWhole = backlogs.stream().noneMatch(backlog -> backlog.isCut);
    channel.set(Figure.LAG_RECORDS, isWhole ? Long.valueOf(waiting.records) : null);
    channel.set(Figure.LAG_SECONDS, isWhole || waiting.records > 0 ? waiting.age(now) : null);
  }

  /** Returns the feed's state. */
  private static String judgeSilence(
      WatchedFeed feed,
      Instant last,
      Instant reach,
      Instant now,
      Reference calendars,
      Row row,
      Report report) {
    Duration limit = feed.maxSilence();
    if (limit == null) {
      return "may be silent";
    }

    String calendar = feed.calendar();
    boolean hasHours = calendar != null && calendars.knowsCalendar(calendar);
    Instant open = calendar != null && hasHours ? calendars.openSince(calendar, now) : Instant.MIN;
    if (open == null) {
      row.set(Figure.SILENT_SECONDS, Duration.ZERO);
      return "market closed";
    }

    Instant since = Collections.max(List.of(last, open, reach));
    Duration silence = since.isAfter(now) ? Duration.ZERO : Duration.between(since, now);
    boolean isLowerBound = since.equals(reach);
    row.set(Figure.SILENT_SECONDS, silence);
    if (silence.compareTo(limit) < 0) {
      if (isLowerBound) {
        return "unknown";
      }
      return since.equals(last) ? "delivering" : "market just opened";
    }

    String hours = "while " + calendar + " is open";
    String advice = "";
    if (!hasHours) {
      hours = "and is expected at all hours";
      advice =
          calendar == null
              ? " If it keeps market hours, set status.feed." + feed.name() + ".calendar."
              : " There is no calendar " + calendar + " in the reference data.";
    }
    report.fail(
        row,
        Check.SILENCE,
        "Feed %s has delivered nothing for %s%s %s; the limit is %s.%s"
            .formatted(
                feed.name(),
                isLowerBound ? "at least " : "",
                Words.of(silence),
                hours,
                Words.of(limit),
                advice));
    return "silent";
  }
}
