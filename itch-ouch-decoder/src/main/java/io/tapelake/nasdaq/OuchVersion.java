package io.tapelake.nasdaq;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The layouts of Nasdaq's OUCH. One letter can mean different things in the two directions. */
@SuppressWarnings("ImmutableEnumChecker") // The maps are unmodifiable.
enum OuchVersion {
  V5_0(
      "5.0",
      """
      O token:u4 side:a1 quantity:u4 symbol:a8 price:p8 time_in_force:a1 display:a1 capacity:a1
        iso:a1 cross_type:a1 client_id:a14 +;
      U old_token:u4 token:u4 quantity:u4 price:p8 time_in_force:a1 display:a1 iso:a1
        client_id:a14 +;
      X token:u4 intended_quantity:u4 *;
      M token:u4 side:a1 quantity:u4 *;
      Q *;
      C token:u4 firm:a4 symbol:a8 +;
      D token:u4 firm:a4 +;
      E token:u4 firm:a4 +;
      """,
      """
      S event_code:a1;
      A token:u4 side:a1 quantity:u4 symbol:a8 price:p8 time_in_force:a1 display:a1 reference:u8
        capacity:a1 iso:a1 cross_type:a1 state:a1 client_id:a14 +;
      U old_token:u4 token:u4 side:a1 quantity:u4 symbol:a8 price:p8 time_in_force:a1 display:a1
        reference:u8 capacity:a1 iso:a1 cross_type:a1 state:a1 client_id:a14 +;
      C token:u4 canceled_quantity:u4 reason:a1 *;
      D token:u4 canceled_quantity:u4 reason:a1 prevented_quantity:u4 prevented_price:p8
        liquidity_flag:a1 ? aiq_strategy:a1 *;
      E token:u4 last_quantity:u4 last_price:p8 liquidity_flag:a1 match:u8 +;
      B token:u4 match:u8 reason:a1 client_id:a14 *;
      F token:u4 last_quantity:u4 last_price:p8 liquidity_flag:a1 match:u8 reason:a1 client_id:a14;
      J token:u4 reason:u2 client_id:a14 *;
      P token:u4 *;
      I token:u4 *;
      T token:u4 price:p8 display:a1 reference:u8 *;
      M token:u4 side:a1 quantity:u4 *;
      R token:u4 reason:a1 +;
      Q next_user_ref_num:u4 *;
      X token:u4 firm:a4 symbol:a8 +;
      G token:u4 firm:a4 +;
      K token:u4 firm:a4 +;
      """),
  V4_2(
      "4.2",
      """
      O token:a14 side:a1 quantity:u4 symbol:a8 price:p4 time_in_force:u4 firm:a4 display:a1
        capacity:a1 iso:a1 min_quantity:u4 cross_type:a1 ? customer_type:a1;
      U old_token:a14 token:a14 quantity:u4 price:p4 time_in_force:u4 display:a1 iso:a1
        min_quantity:u4;
      X token:a14 intended_quantity:u4;
      M token:a14 side:a1 quantity:u4;
      N token:a14;
      """,
      """
      S event_code:a1;
      A token:a14 side:a1 quantity:u4 symbol:a8 price:p4 time_in_force:u4 firm:a4 display:a1
        reference:u8 capacity:a1 iso:a1 min_quantity:u4 cross_type:a1 state:a1 ? bbo_weight:a1;
      U token:a14 side:a1 quantity:u4 symbol:a8 price:p4 time_in_force:u4 firm:a4 display:a1
        reference:u8 capacity:a1 iso:a1 min_quantity:u4 cross_type:a1 state:a1 old_token:a14
        ? bbo_weight:a1;
      C token:a14 canceled_quantity:u4 reason:a1;
      D token:a14 canceled_quantity:u4 reason:a1 prevented_quantity:u4 prevented_price:p4
        liquidity_flag:a1 ? aiq_strategy:a1;
      E token:a14 last_quantity:u4 last_price:p4 liquidity_flag:a1 match:u8;
      G token:a14 last_quantity:u4 last_price:p4 liquidity_flag:a1 match:u8 reference_price:p4
        reference_price_type:a1;
      F token:a14 last_quantity:u4 last_price:p4 liquidity_flag:a1 match:u8 reason:a1;
      B token:a14 match:u8 reason:a1;
      K token:a14 match:u8 last_price:p4 reason:a1;
      J token:a14 reason:a1;
      P token:a14;
      I token:a14;
      T token:a14 price:p4 display:a1 reference:u8;
      M token:a14 side:a1 quantity:u4;
      N token:a14;
      """);

  private final String title;
  private final Map<Integer, OuchLayout> inbound;
  private final Map<Integer, OuchLayout> outbound;

  OuchVersion(String number, String inbound, String outbound) {
    this.title = "OUCH." + number;
    this.inbound = OuchLayout.parse("", inbound);
    this.outbound = OuchLayout.parse("time:u8", outbound);
  }

  /** The versions that a protocol's name allows: both, unless it ends in a number. */
  static List<OuchVersion> allowedBy(@Nullable String protocol) {
    return switch (Objects.requireNonNullElse(protocol, "")) {
      case "ouch-4.2" -> List.of(V4_2);
      case "ouch-5.0" -> List.of(V5_0);
      default -> List.of(values());
    };
  }

  /** The value of the {@code protocol} column. */
  String title() {
    return title;
  }

  /** The layout for a SoupBinTCP packet type, S or U, and a message that is not empty. */
  @Nullable OuchLayout layout(int packetType, Slice message) {
    return (packetType == Soup.SEQUENCED ? outbound : inbound).get(message.u8(0));
  }

  boolean fits(int packetType, Slice message) {
    OuchLayout layout = message.length() == 0 ? null : layout(packetType, message);
    return layout != null && layout.fault(message) == null;
  }

  /** Why a message fits none of these versions. */
  static String mismatch(List<OuchVersion> versions, int packetType, Slice message) {
    if (message.length() == 0) {
      return "it is empty";
    }

    List<String> faults = new ArrayList<>();
    for (OuchVersion version : versions) {
      OuchLayout layout = version.layout(packetType, message);
      String name = version.title.replaceFirst("\\.", " ");
      faults.add(
          layout == null ? name + " has none" : "in " + name + " it " + layout.fault(message));
    }

    return "the "
        + (packetType == Soup.SEQUENCED ? "outbound " : "inbound ")
        + Codes.describe(message.u8(0))
        + " message of "
        + message.length()
        + " bytes is not Nasdaq's ("
        + String.join("; ", faults)
        + ")";
  }
}
