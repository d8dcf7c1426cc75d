package io.tapelake.nasdaq;

import io.tapelake.events.Event;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One OUCH message as named values. Those that nobody takes end up in {@code extra}. */
final class OuchMessage {
  private static final Map<Integer, OuchLayout.Field> TAGS =
      tags(
          """
          1=secondary_venue_order_id:u8 2=firm:a4 3=min_quantity:u4 4=customer_type:a1
          5=max_floor:u4 6=price_type:a1 7=peg_offset:s4 9=discretion_price:p8
          10=discretion_price_type:a1 11=discretion_peg_offset:s4 12=post_only:a1
          13=random_reserves:u4 14=route:a4 15=lifetime_seconds:u4 16=trade_now:a1
          17=handle_inst:a1 18=bbo_weight:a1 22=display_quantity:u4 23=display_price:p8
          24=group_id:u2 25=shares_located:a1 26=locate_broker:a4 27=side:a1 28=user_ref_idx:u1
          29=aiq_strategy:a1 30=aiq_group_id:a2
          """);

  final OuchVersion version;
  final boolean outbound;
  final int type;

  private final Map<String, Value> values = new LinkedHashMap<>();

  private record Value(String text, long number) {}

  /** Reads a message that {@linkplain OuchVersion#fits fits} the version. */
  OuchMessage(OuchVersion version, int packetType, Slice message) {
    this.version = version;
    this.outbound = packetType == Soup.SEQUENCED;
    this.type = message.u8(0);
    OuchLayout layout = Objects.requireNonNull(version.layout(packetType, message));
    int at = 1;
    for (OuchLayout.Field field : layout.fields()) {
      if (at < message.length()) {
        read(field, message, at);
      }

      at += field.size();
    }

    for (at += 2; at < message.length(); at += 1 + message.u8(at)) {
      int size = message.u8(at) - 1;
      OuchLayout.Field field = TAGS.get(message.u8(at + 1));
      if (field != null && field.size() == size && !has(field.name())) {
        read(field, message, at + 2);
      } else {
        values.merge(
            "tag_" + message.u8(at + 1),
            new Value(HexFormat.of().formatHex(message.copy(at + 2, size)), 0),
            (first, second) -> new Value(first.text() + "," + second.text(), 0));
      }
    }
  }

  /** Whether the field is there, and not blank. */
  boolean has(String name) {
    return values.containsKey(name);
  }

  @Nullable String text(String name) {
    Value value = values.get(name);
    return value == null ? null : value.text();
  }

  /** A number, or the first letter of a text, or 0 if the field is absent. */
  long number(String name) {
    Value value = values.get(name);
    return value == null ? 0 : value.number();
  }

  @Nullable String takeText(String name) {
    Value value = values.remove(name);
    return value == null ? null : value.text();
  }

  long takeNumber(String name) {
    Value value = values.remove(name);
    return value == null ? 0 : value.number();
  }

  /** Takes what identifies an order on its port: a token, or a UserRefNum with its index. */
  String takeKey(String name) {
    String token = Objects.requireNonNullElse(takeText(name), "");
    return number("user_ref_idx") == 0 ? token : text("user_ref_idx") + "." + token;
  }

  /** Takes a code and gives its name. An unknown one is flagged, and left for {@code extra}. */
  @Nullable String takeCode(String name, Codes codes, Event event) {
    String known = has(name) && number(name) < 256 ? codes.name((int) number(name)) : null;
    if (known != null) {
      values.remove(name);
    } else if (has(name)) {
      event.flag(Flags.UNKNOWN_CODE);
    }

    return known;
  }

  void keepRest(Event event) {
    values.forEach((name, value) -> event.extra(name, value.text()));
  }

  private void read(OuchLayout.Field field, Slice message, int at) {
    long number = field.kind() == 'a' ? message.u8(at) : message.unsigned(at, field.size());
    String text =
        switch (field.kind()) {
          case 'a' -> message.text(at, field.size());
          case 'p' -> Numbers.text(number, 4);
          case 's' ->
              ((int) number < 0 ? "-" : "") + Numbers.text(Math.abs((long) (int) number), 4);
          default -> Long.toUnsignedString(number);
        };
    if (!text.isEmpty()) {
      values.put(field.name(), new Value(text, number));
    }
  }

  private static Map<Integer, OuchLayout.Field> tags(String table) {
    Map<Integer, OuchLayout.Field> tags = new HashMap<>();
    for (String entry : table.strip().split("\\s+", -1)) {
      int equals = entry.indexOf('=');
      tags.put(
          Integer.valueOf(entry.substring(0, equals)),
          OuchLayout.Field.parse(entry.substring(equals + 1)));
    }

    return Map.copyOf(tags);
  }
}
