package io.tapelake.fix;

import io.tapelake.events.Column;
import io.tapelake.events.Decimals;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The fields of one event on their way into its columns. A field that is not taken, whether no
 * column wants it or its value does not fit, ends in {@code extra}. It is refilled for every event.
 */
final class Fields {
  // Those of the standard, and those that it leaves to bilateral agreement.
  private static final @Nullable String[] TAG_NAMES = new String[10_000];
  private static final int USUAL_KEYS = 24;

  private final int[] firstByTag = new int[Tags.INDEXED];
  private final Object2IntOpenHashMap<String> keyCounts = new Object2IntOpenHashMap<>(USUAL_KEYS);
  private Message message = new Message();
  private Event event = new Event(EventTable.ORDERS);
  private int[] fields = {};
  private int[] tags = {};
  private boolean[] taken = {};

  Fields() {
    Arrays.fill(firstByTag, -1);
  }

  /** Starts on the next event, which is to be made of these of the message's fields. */
  Fields refill(Message source, int[] chosen, Event target) {
    forget();
    this.message = source;
    this.fields = chosen;
    this.event = target;
    if (fields.length > tags.length) {
      this.tags = new int[fields.length];
      this.taken = new boolean[fields.length];
    }

    for (int at = fields.length - 1; at >= 0; at--) {
      int tag = message.tag(fields[at]);
      tags[at] = tag;
      taken[at] = false;
      if (tag < Tags.INDEXED && length(at) > 0) {
        firstByTag[tag] = at;
      }
    }

    return this;
  }

  Event event() {
    return event;
  }

  boolean has(int tag) {
    return firstByTag[tag] >= 0;
  }

  @Nullable String peek(int tag) {
    return has(tag) ? textAt(firstByTag[tag]) : null;
  }

  /** The same as {@link #peek}, for a tag whose values belong to one order each. */
  @Nullable String peekId(int tag) {
    return has(tag) ? rareTextAt(firstByTag[tag]) : null;
  }

  void drop(int tag) {
    if (has(tag)) {
      taken[firstByTag[tag]] = true;
    }
  }

  /** Like the other methods that fill a column, leaves one that is already set alone. */
  void text(Column column, int tag) {
    if (has(tag) && !event.has(column)) {
      take(column, tag, peek(tag));
    }
  }

  /** The same as {@link #text}, for a tag whose values belong to one order each. */
  void id(Column column, int tag) {
    if (has(tag) && !event.has(column)) {
      take(column, tag, peekId(tag));
    }
  }

  /** Fills a column with what {@link #peek} gave, in place of any value that it has. */
  void take(Column column, int tag, @Nullable String text) {
    event.set(column, text);
    drop(tag);
  }

  /** Fills a column from a field that stays in {@code extra}, as the column only guesses at it. */
  void guess(Column column, int tag) {
    if (has(tag) && !event.has(column)) {
      event.set(column, peek(tag));
    }
  }

  /** Returns false if the field is there and its code is not known. */
  boolean code(Column column, int tag, Map<String, String> names) {
    if (!has(tag) || event.has(column)) {
      return true;
    }

    String name = names.get(textAt(firstByTag[tag]));
    if (name != null) {
      event.set(column, name);
      drop(tag);
    }

    return name != null;
  }

  void decimal(Column column, int tag) {
    if (has(tag) && !event.has(column)) {
      long value = peekDecimal(tag);
      if (value == Values.INVALID) {
        event.flag(Flags.BAD_NUMBER);
      } else if (value == Values.OUT_OF_RANGE) {
        event.flag(Decimals.OUT_OF_RANGE);
      } else {
        event.set(column, value);
        drop(tag);
      }
    }
  }

  long peekDecimal(int tag) {
    int at = firstByTag[tag];
    return at < 0 ? Values.INVALID : Values.decimal(message.bytes(), from(at), to(at));
  }

  void time(Column column, int tag) {
    int at = firstByTag[tag];
    if (at >= 0 && !event.has(column)) {
      long time = timeAt(at);
      if (time != Values.INVALID) {
        event.set(column, time);
        taken[at] = length(at) <= Values.NANOSECOND_TIME_LENGTH;
      }
    }
  }

  void date(Column column, int tag) {
    int at = firstByTag[tag];
    if (at >= 0 && !event.has(column)) {
      long date = Values.date(message.bytes(), from(at), to(at));
      if (date == Values.INVALID) {
        event.flag(Flags.BAD_TIME);
      } else {
        event.set(column, date);
        taken[at] = length(at) == Values.DATE_LENGTH;
      }
    }
  }

  /** Flags a group whose count field, if it has one, says otherwise. */
  void checkCount(int tag, int entries) {
    if (has(tag)) {
      if (message.number(fields[firstByTag[tag]]) == entries) {
        drop(tag);
      } else {
        event.flag(Flags.BAD_GROUP_COUNT);
      }
    }
  }

  int size() {
    return fields.length;
  }

  int tagAt(int at) {
    return tags[at];
  }

  String textAt(int at) {
    return Tags.lengthOf(tagAt(at)) == Tags.NONE
        ? message.text(fields[at])
        : Texts.of(message.masked(fields[at]), peek(Tags.MESSAGE_ENCODING));
  }

  /** Flags a time that is not valid. */
  long timeAt(int at) {
    long time = message.time(fields[at]);
    if (time == Values.INVALID) {
      event.flag(Flags.BAD_TIME);
    }

    return time;
  }

  void dropAt(int at) {
    taken[at] = true;
  }

  /**
   * Moves a field to {@code extra}, and returns its text. A key that comes again is numbered: 600,
   * 600#2 and so on.
   */
  String keepAt(int at, String key) {
    String text = textAt(at);
    keep(at, key, text);
    return text;
  }

  /** Keeps what was not taken. */
  void finish() {
    for (int at = 0; at < fields.length; at++) {
      int tag = tagAt(at);
      if (!taken[at] && !Secrets.isSecret(tag) && tag != Tags.CHECKSUM) {
        keep(at, name(tag), rareTextAt(at));
        if (isSingle(tag) && length(at) > 0 && !textAt(at).equals(peek(tag))) {
          event.flag(Flags.REPEATED_TAG);
        }
      }
    }
  }

  private void forget() {
    for (int at = 0; at < fields.length; at++) {
      if (tags[at] < Tags.INDEXED) {
        firstByTag[tags[at]] = -1;
      }
    }

    keyCounts.clear();
    // After one huge message, every later clear() would be slow.
    keyCounts.trim(USUAL_KEYS);
  }

  private void keep(int at, String key, String text) {
    int count = keyCounts.addTo(key, 1) + 1;
    event.extra(count == 1 ? key : key + "#" + count, text);
    taken[at] = true;
  }

  private String rareTextAt(int at) {
    return Tags.lengthOf(tagAt(at)) == Tags.NONE ? message.rareText(fields[at]) : textAt(at);
  }

  // Threads that race here store equal Strings.
  private static String name(int tag) {
    if (tag >= TAG_NAMES.length) {
      return Integer.toString(tag);
    }

    String name = TAG_NAMES[tag];
    if (name == null) {
      name = Integer.toString(tag);
      TAG_NAMES[tag] = name;
    }

    return name;
  }

  // A second value for one of these leaves the event in doubt.
  private static boolean isSingle(int tag) {
    return switch (tag) {
      case 11, 17, 31, 32, 35, 38, 41, 44, 54, 55, 150 -> true;
      default -> false;
    };
  }

  private int from(int at) {
    return message.valueStart(fields[at]);
  }

  private int to(int at) {
    return message.valueEnd(fields[at]);
  }

  private int length(int at) {
    return to(at) - from(at);
  }
}
