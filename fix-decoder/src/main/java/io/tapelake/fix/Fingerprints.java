package io.tapelake.fix;

import static io.tapelake.events.Origin.HASH;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapelake.events.Column;
import io.tapelake.events.Event;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What identifies a message. The results are stored with each channel, so any change here would
 * load old files a second time. Not thread-safe.
 */
final class Fingerprints {
  private static final Column[] TRADE_TEXTS = {
    Column.SENDER, Column.TARGET, Column.MESSAGE_TYPE, Column.EXEC_ID, Column.REF_EXEC_ID
  };
  private static final int[] TRADE_CODES = {Tags.SIDE, Tags.SYMBOL, Tags.MULTI_LEG_REPORTING_TYPE};
  private static final Column[] TRADE_NUMBERS = {
    Column.LAST_PRICE, Column.LAST_QUANTITY, Column.CUMULATIVE_QUANTITY
  };

  private byte[] buffer = new byte[1024];
  private int size;

  /** Leaves out what saving or editing a log changes, and passwords, which a hash would expose. */
  long of(Message message) {
    this.size = 0;
    int copied = 0;
    for (int field = 0; field < message.count(); field++) {
      boolean omitted =
          message.tag(field) == Tags.BODY_LENGTH || message.tag(field) == Tags.CHECKSUM;
      // Runs of other fields are copied in one go.
      if (omitted || !message.isPlain(field)) {
        append(message.bytes(), copied, message.fieldStart(field));
        copied = message.valueEnd(field) + 1;
        if (!omitted) {
          appendFolded(message, field);
        }
      }
    }

    append(message.bytes(), copied, message.size());
    return HASH.hashBytesToLong(buffer, 0, size);
  }

  /** For bytes that are no message, with passwords already masked. */
  static long of(byte[] raw) {
    return HASH.hashBytesToLong(folded(Texts.of(raw, 0, raw.length)));
  }

  /** What a message shares with its resends, given the first of its events. */
  long contentKey(Message message, Event event, EventType type) {
    boolean report = "8".equals(event.string(Column.MESSAGE_TYPE));
    boolean hasExecId = Ids.isReal(event.string(Column.EXEC_ID));
    if (report && hasExecId && type.isTrade()) {
      return tradeKey(message, event, type);
    }

    // An application that resends may stamp a new time. With no id, only the time tells two apart.
    boolean named = hasExecId || (!report && event.has(Column.CLIENT_ORDER_ID));
    long sum = 0;
    for (int field = 0; field < message.count(); field++) {
      int tag = message.tag(field);
      if (!Tags.isTransport(tag) && !(named && tag == Tags.TRANSACT_TIME)) {
        // A sum, because an engine may put the fields of a resend in another order.
        sum += hash(message, field);
      }
    }

    return sum;
  }

  // A trade counted twice is worse than a remark lost, so a resend need only match in essentials.
  private static long tradeKey(Message message, Event event, EventType type) {
    String order = event.string(Column.VENUE_ORDER_ID);
    long key = chain(0, Ids.isReal(order) ? order : event.string(Column.CLIENT_ORDER_ID));
    key = chain(key, type.name());
    for (Column column : TRADE_TEXTS) {
      key = chain(key, event.string(column));
    }

    for (int tag : TRADE_CODES) {
      key = chain(key, message.value(tag));
    }

    for (Column column : TRADE_NUMBERS) {
      key = HASH.hashLongLongToLong(key, event.has(column) ? event.number(column) : Values.INVALID);
    }

    return key;
  }

  static long chain(long key, @Nullable String text) {
    return HASH.hashLongLongToLong(key, HASH.hashCharsToLong(Objects.requireNonNullElse(text, "")));
  }

  private long hash(Message message, int field) {
    if (message.isPlain(field)) {
      int from = message.fieldStart(field);
      return HASH.hashBytesToLong(message.bytes(), from, message.valueEnd(field) + 1 - from);
    }

    this.size = 0;
    appendFolded(message, field);
    return HASH.hashBytesToLong(buffer, 0, size);
  }

  private void appendFolded(Message message, int field) {
    byte[] value = folded(message.text(field) + '|');
    append(message.bytes(), message.fieldStart(field), message.valueStart(field));
    append(value, 0, value.length);
  }

  private void append(byte[] bytes, int from, int to) {
    if (size + to - from > buffer.length) {
      this.buffer = Arrays.copyOf(buffer, 2 * (size + to - from));
    }

    System.arraycopy(bytes, from, buffer, size, to - from);
    size += to - from;
  }

  // Once a log has swapped SOH for one of these, a value's own cannot be told from a separator.
  private static byte[] folded(String text) {
    return text.replace("^A", "|")
        .replace(';', '|')
        .replace('|', (char) Syntax.SOH)
        .replace("\r", "")
        .getBytes(UTF_8);
  }
}
