package io.tapelake.fix;

import io.tapelake.events.Column;
import io.tapelake.events.Decimals;
import io.tapelake.events.Event;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The fields of one event on their way into its columns. A field that is not taken, whether no
 * column wants it or its value does not fit, ends in {@code extra}.
 */
final class Fields {
  private static final int INDEXED_TAGS = 1500;

  private final Message message;
  private final int[] fields;
  private final Event event;
  private final boolean[] taken;
  private final int[] firstByTag;
  private final Map<String, Integer> keyCounts = new HashMap<>();

  /** The index is scratch space from {@link #newIndex}, lent until {@link #finish}. */
  Fields(Message message, int[] fields, int[] index, Event event) {
    this.message = message;
    this.fields = fields;
    this.event = event;
    this.taken = new boolean[fields.length];
    this.firstByTag = index;
    for (int at = fields.length - 1; at >= 0; at--) {
      if (tagAt(at) < INDEXED_TAGS && length(at) > 0) {
        index[tagAt(at)] = at;
      }
    }
  }

  static int[] newIndex() {
    int[] index = new int[INDEXED_TAGS];
    Arrays.fill(index, -1);
    return index;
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

  void drop(int tag) {
    if (has(tag)) {
      taken[firstByTag[tag]] = true;
    }
  }

  /** Like the other methods that fill a column, leaves one that is already set alone. */
  void text(Column column, int tag) {
    if (has(tag) && !event.has(column)) {
      event.set(column, peek(tag));
      drop(tag);
    }
  }

  /** Fills a column from a field that stays in {@code extra}, as the column only guesses at it. */
  void guess(Column column, int tag) {
    if (!event.has(column)) {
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
    return message.tag(fields[at]);
  }

  String textAt(int at) {
    return Tags.lengthOf(tagAt(at)) == Tags.NONE
        ? message.text(fields[at])
        : Texts.of(message.masked(fields[at]), peek(Tags.MESSAGE_ENCODING));
  }

  /** Flags a time that is not valid. */
  long timeAt(int at) {
    long time = Values.time(message.bytes(), from(at), to(at));
    if (time == Values.INVALID) {
      event.flag(Flags.BAD_TIME);
    }

    return time;
  }

  void dropAt(int at) {
    taken[at] = true;
  }

  /** Moves a field to {@code extra}. A key that comes again is numbered: 600, 600#2 and so on. */
  void keepAt(int at, String key) {
    int count = keyCounts.merge(key, 1, Integer::sum);
    event.extra(count == 1 ? key : key + "#" + count, textAt(at));
    taken[at] = true;
  }

  /** Keeps what was not taken, and returns the index. */
  void finish() {
    for (int at = 0; at < fields.length; at++) {
      int tag = tagAt(at);
      if (!taken[at] && !Secrets.isSecret(tag) && tag != Tags.CHECKSUM) {
        keepAt(at, Integer.toString(tag));
        if (isSingle(tag) && length(at) > 0 && !textAt(at).equals(peek(tag))) {
          event.flag(Flags.REPEATED_TAG);
        }
      }
    }

    for (int at = 0; at < fields.length; at++) {
      if (tagAt(at) < INDEXED_TAGS) {
        firstByTag[tagAt(at)] = -1;
      }
    }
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
