package io.tapelake.nasdaq;

import static org.assertj.core.api.Assertions.assertThat;

import com.paritytrading.juncture.nasdaq.itch50.ITCH50Listener;
import com.paritytrading.juncture.nasdaq.itch50.ITCH50Parser;
import io.tapelake.events.DecodeOptions;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Random;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Random bytes of every type, read by Juncture and by us. Each of its fields must be found. */
class JunctureAgreementTest {
  private static final LocalDate DATE = LocalDate.of(2013, 7, 1);

  // Juncture's field, then our column or extra key, then how to read it: a count of decimals, text,
  // or a code's names.
  private static final String SIDE = "buySellIndicator side B=BUY,S=SELL";
  private static final String ORDER = "orderReferenceNumber venue_order_id 0";
  private static final String MATCH = "matchNumber match_id 0";
  private static final String STOCK = "stock source_symbol text";
  private static final String CROSS =
      "crossType cross_type O=OPENING,C=CLOSING,H=HALT_OR_IPO,A=EXTENDED_CLOSE,I=INTRADAY";
  private static final String ADD =
      String.join(";", ORDER, SIDE, STOCK, "shares quantity 0;price price 4");
  private static final Map<Character, String> FIELDS =
      Map.ofEntries(
          Map.entry(
              'S',
              "eventCode status O=START_OF_MESSAGES,S=START_OF_SYSTEM_HOURS,Q=START_OF_MARKET_HOURS,"
                  + "M=END_OF_MARKET_HOURS,E=END_OF_SYSTEM_HOURS,C=END_OF_MESSAGES"),
          Map.entry(
              'R',
              STOCK
                  + ";marketCategory market_category text;financialStatusIndicator financial_status text"
                  + ";roundLotSize round_lot_size 0;roundLotsOnly round_lots_only text"
                  + ";issueClassification issue_classification text;issueSubType issue_subtype text"
                  + ";authenticity authenticity text;shortSaleThresholdIndicator short_sale_threshold text"
                  + ";ipoFlag ipo_flag text;luldReferencePriceTier luld_tier text;etpFlag etp_flag text"
                  + ";etpLeverageFactor etp_leverage 0;inverseIndicator inverse text"),
          Map.entry(
              'H',
              STOCK
                  + ";tradingState status H=HALTED,P=PAUSED,Q=QUOTATION_ONLY,T=TRADING"
                  + ";reserved reserved text;reason reason text"),
          Map.entry(
              'Y', STOCK + ";regSHOAction status 0=NOT_RESTRICTED,1=RESTRICTED,2=STILL_RESTRICTED"),
          Map.entry(
              'L',
              STOCK
                  + ";mpid participant text;primaryMarketMaker primary_market_maker text"
                  + ";marketMakerMode market_maker_mode text"
                  + ";marketParticipantState status A=ACTIVE,E=EXCUSED,W=WITHDRAWN,S=SUSPENDED,D=DELETED"),
          Map.entry('V', "level1 level_1 8;level2 level_2 8;level3 level_3 8"),
          Map.entry('W', "breachedLevel status 1=LEVEL_1,2=LEVEL_2,3=LEVEL_3"),
          Map.entry(
              'K',
              STOCK
                  + ";ipoQuotationReleaseTime release_seconds 0;ipoPrice price 4"
                  + ";ipoQuotationReleaseQualifier status A=ANTICIPATED,C=CANCELED"),
          Map.entry(
              'J',
              STOCK
                  + ";auctionCollarReferencePrice price 4;upperAuctionCollarPrice upper_collar 4"
                  + ";lowerAuctionCollarPrice lower_collar 4;auctionCollarExtension extensions 0"),
          Map.entry(
              'h',
              STOCK
                  + ";marketCode market_code text;operationalHaltAction status H=HALTED,T=TRADING"),
          Map.entry('A', ADD),
          Map.entry('F', ADD + ";attribution participant text"),
          Map.entry('E', ORDER + ";" + MATCH + ";executedShares quantity 0"),
          Map.entry(
              'C',
              ORDER
                  + ";"
                  + MATCH
                  + ";executedShares quantity 0;printable printable Y=true,N=false;executionPrice price 4"),
          Map.entry('X', ORDER + ";canceledShares quantity 0"),
          Map.entry('D', ORDER),
          Map.entry(
              'U',
              "originalOrderReferenceNumber previous_venue_order_id 0"
                  + ";newOrderReferenceNumber venue_order_id 0;shares quantity 0;price price 4"),
          Map.entry('P', ADD + ";" + MATCH),
          Map.entry(
              'Q', String.join(";", STOCK, MATCH, CROSS, "shares quantity 0;crossPrice price 4")),
          Map.entry('B', MATCH),
          Map.entry(
              'I',
              STOCK
                  + ";"
                  + CROSS
                  + ";pairedShares paired_quantity 0;imbalanceShares quantity 0"
                  + ";imbalanceDirection status B=BUY_IMBALANCE,S=SELL_IMBALANCE,N=NO_IMBALANCE,"
                  + "O=INSUFFICIENT_ORDERS,P=PAUSED;farPrice far_price 4;nearPrice near_price 4"
                  + ";currentReferencePrice price 4;priceVariationIndicator price_variation text"),
          Map.entry(
              'N', STOCK + ";interestFlag status B=BUY_SIDE,S=SELL_SIDE,A=BOTH_SIDES,N=NONE"));

  @Test
  void everyFieldOfEveryTypeAgrees() throws Exception {
    Random random = new Random(50);
    for (char type : new TreeSet<>(FIELDS.keySet())) {
      for (int round = 0; round < 150; round++) {
        compare(type, generate(type, random));
      }
    }
  }

  private static byte[] generate(char type, Random random) {
    Wire wire =
        new Wire().u(1, type).u(4, random.nextInt()).u(6, random.nextLong(86_400_000_000_000L));
    String alphabet = "ABCDEHINOPQSTWY0123M\u0080\u00ff\0";
    for (int at = 11; at < ItchLengths.of(type); at++) {
      wire.u(1, type == 'Q' && at < 15 ? 0 : alphabet.charAt(random.nextInt(alphabet.length())));
    }

    return wire.bytes();
  }

  private static void compare(char type, byte[] message) throws Exception {
    // Juncture 1.0.0 reads 4 bytes of a cross's shares. Real messages have 8, so it gets the low
    // half.
    Map<String, Number> theirs =
        juncture(
            type == 'Q'
                ? Wire.join(Arrays.copyOf(message, 11), Arrays.copyOfRange(message, 15, 40))
                : message);
    Map<String, Object> event =
        Recording.of(new ItchFile(), Wire.framed(message), DecodeOptions.of("").withDate(DATE))
            .events
            .get(0);
    Map<Object, Object> ours = new HashMap<>(event);
    ours.putAll((Map<?, ?>) event.getOrDefault("extra", Map.of()));
    long nanos =
        theirs.remove("timestampHigh").longValue() << 32
            | theirs.remove("timestampLow").longValue();

    assertThat(Instant.EPOCH.plusNanos((Long) ours.get("ts_ns")))
        .isEqualTo(Instant.parse("2013-07-01T04:00:00Z").plusNanos(nanos));
    assertThat(ours.get("stock_locate"))
        .isEqualTo(theirs.remove(type == 'Y' ? "locateCode" : "stockLocate"));
    assertThat(ours.get("tracking_number")).isEqualTo(theirs.remove("trackingNumber"));
    for (String field : FIELDS.get(type).split(";", -1)) {
      String[] parts = field.split(" ", -1);
      assertThat(String.valueOf(ours.get(parts[1])))
          .as("%s of %s", field, HexFormat.of().formatHex(message))
          .isEqualTo(expected(theirs.remove(parts[0]), parts[2]));
    }

    assertThat(theirs).isEmpty();
  }

  private static String expected(Number value, String how) {
    if (how.length() == 1) {
      return new BigDecimal(
              new BigInteger(Long.toUnsignedString(value.longValue())), Integer.parseInt(how))
          .stripTrailingZeros()
          .toPlainString();
    }

    int size =
        value instanceof Byte ? 1 : value instanceof Short ? 2 : value instanceof Integer ? 4 : 8;
    String text =
        new String(new Wire().u(size, value.longValue()).bytes(), StandardCharsets.ISO_8859_1);
    return Stream.of(how.split(",", -1))
        .filter(code -> code.startsWith(text + "="))
        .map(code -> code.substring(2))
        .findAny()
        .orElse(text);
  }

  private static Map<String, Number> juncture(byte[] message) throws IOException {
    Map<String, Number> fields = new HashMap<>();
    Object listener =
        Proxy.newProxyInstance(
            ITCH50Listener.class.getClassLoader(),
            new Class<?>[] {ITCH50Listener.class},
            (proxy, method, arguments) -> {
              for (Field field : arguments[0].getClass().getFields()) {
                fields.put(field.getName(), (Number) field.get(arguments[0]));
              }

              return null;
            });
    ByteBuffer buffer = ByteBuffer.wrap(message);
    new ITCH50Parser((ITCH50Listener) listener).message(buffer);
    assertThat(buffer.remaining()).isZero();
    return fields;
  }
}
