package io.tapelake.fix;

import static io.tapelake.fix.Wire.bars;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.events.Column;
import io.tapelake.events.Decimals;
import io.tapelake.events.Event;
import io.tapelake.events.EventValues;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import quickfix.DataDictionary;
import quickfix.FieldMap;
import quickfix.FieldNotFound;
import quickfix.FieldType;
import quickfix.Group;

/** QuickFIX/J writes random messages of every type in its dictionaries, and reads them back. */
class QuickFixAgreementTest {
  private static final Map<Integer, Column> TEXTS =
      Map.of(
          1,
          Column.ACCOUNT,
          11,
          Column.CLIENT_ORDER_ID,
          41,
          Column.PREVIOUS_CLIENT_ORDER_ID,
          37,
          Column.VENUE_ORDER_ID,
          17,
          Column.EXEC_ID,
          19,
          Column.REF_EXEC_ID,
          55,
          Column.SOURCE_SYMBOL,
          58,
          Column.TEXT,
          15,
          Column.CURRENCY);
  private static final Map<Integer, Column> NUMBERS =
      Map.of(
          38,
          Column.QUANTITY,
          44,
          Column.LIMIT_PRICE,
          99,
          Column.STOP_PRICE,
          31,
          Column.LAST_PRICE,
          32,
          Column.LAST_QUANTITY,
          14,
          Column.CUMULATIVE_QUANTITY,
          151,
          Column.LEAVES_QUANTITY);
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuuMMdd-HH:mm:ss.SSSSSSSSS", Locale.ROOT);

  private final Random random = new Random(44);

  @ParameterizedTest
  @ValueSource(strings = {"40", "41", "42", "43", "44", "50SP2"})
  void everyTypeIsFramedAndReadAlike(String version) throws Exception {
    DataDictionary dictionary = new DataDictionary("FIX" + version + ".xml");
    boolean fixt = version.startsWith("5");
    DataDictionary session = fixt ? new DataDictionary("FIXT11.xml") : dictionary;
    int compared = 0;
    for (String type : types(dictionary)) {
      boolean order = List.of("D", "F", "G", "8", "9", "AE").contains(type);
      for (int round = 0; round < (order ? 40 : 2); round++) {
        quickfix.Message written = new quickfix.Message();
        written.getHeader().setString(8, session.getVersion());
        written.getHeader().setString(35, type);
        written.getHeader().setString(49, "ONE");
        written.getHeader().setString(56, "TWO");
        written.getHeader().setString(52, time());
        int[] tags =
            Arrays.stream(dictionary.getOrderedFields())
                .filter(tag -> dictionary.isMsgField(type, tag))
                .toArray();
        fill(written, dictionary, dictionary, type, tags);
        String wire = written.toString();
        byte[] bytes = wire.getBytes(ISO_8859_1);

        Message parsed = new Message();
        new MessageParser().parse(bytes, 0, bytes.length, parsed);
        assertThat(parsed.flags()).as(bars(wire)).isEmpty();
        assertThat(parsed.count())
            .as(bars(wire))
            .isEqualTo(count(written) + count(written.getHeader()) + 1);
        Recording log = Recording.of(bytes);
        assertThat(log.outcomes).hasSize(1).doesNotContain("unreadable", "cut");
        assertThat(log.flags()).as(bars(wire)).doesNotContain("BAD_NUMBER", "BAD_TIME");
        if (order && !log.events.isEmpty()) {
          quickfix.Message read = new quickfix.Message();
          read.fromString(wire, session, dictionary, false);
          compared += compare(read, log.events, bars(wire));
        }
      }
    }

    assertThat(compared).isGreaterThan(400);
  }

  private static int compare(quickfix.Message read, List<Event> events, String wire)
      throws FieldNotFound {
    int compared = 0;
    List<Group> sides = read.getGroups(552);
    assertThat(events).as(wire).hasSize(Math.max(1, sides.size()));
    for (int side = 0; side < events.size(); side++) {
      Event event = events.get(side);
      if (!sides.isEmpty()) {
        compared += compare(sides.get(side), event, wire);
      }

      compared += compare(read, event, wire);
      if (read.isSetField(60)) {
        Instant time = read.getUtcTimeStamp(60).toInstant(ZoneOffset.UTC);
        assertThat(Instant.EPOCH.plusNanos(event.number(Column.TS_NS))).as(wire).isEqualTo(time);
      }
    }

    return compared;
  }

  private static int compare(FieldMap fields, Event event, String wire) throws FieldNotFound {
    int compared = 0;
    Map<String, String> extra = Recording.extra(EventValues.of(event));
    for (Map.Entry<Integer, Column> text : TEXTS.entrySet()) {
      boolean sideHasOwnExecId = text.getKey() == 17 && extra.containsKey("17");
      if (sideHasOwnExecId && fields.isSetField(17)) {
        assertThat(fields.getGroups(552)).anyMatch(side -> side.isSetField(1427));
      } else if (fields.isSetField(text.getKey())) {
        assertThat(event.string(text.getValue()))
            .as(wire)
            .isEqualTo(fields.getString(text.getKey()));
        compared++;
      }
    }

    for (Map.Entry<Integer, Column> number : NUMBERS.entrySet()) {
      if (fields.isSetField(number.getKey())) {
        BigDecimal value =
            event.has(number.getValue())
                ? Decimals.toBigDecimal(event.number(number.getValue()))
                : new BigDecimal(extra.get(number.getKey().toString()));
        assertThat(value).as(wire).isEqualByComparingTo(fields.getDecimal(number.getKey()));
        compared++;
      }
    }

    for (Group party : fields.getGroups(453)) {
      String role = party.isSetField(452) ? party.getString(452) : "?";
      assertThat(extra.entrySet())
          .as(wire)
          .filteredOn(field -> field.getKey().startsWith("party." + role))
          .extracting(Map.Entry::getValue)
          .contains(party.getString(448));
    }

    return compared;
  }

  private void fill(
      FieldMap into, DataDictionary root, DataDictionary level, String type, int[] tags) {
    for (int tag : tags) {
      FieldType kind = root.getFieldType(tag);
      boolean delimiter = into instanceof Group group && group.delim() == tag;
      boolean wanted =
          TEXTS.containsKey(tag) || NUMBERS.containsKey(tag) || tag == 552 || tag == 453;
      if (!delimiter && (kind == FieldType.LENGTH || random.nextInt(wanted ? 2 : 8) > 0)) {
        continue;
      }

      if (level.isGroup(type, tag)) {
        DataDictionary.GroupInfo info = level.getGroup(type, tag);
        int[] members = info.getDataDictionary().getOrderedFields();
        for (int entries = 1 + random.nextInt(2); entries > 0; entries--) {
          Group group = new Group(tag, info.getDelimiterField(), members);
          fill(group, root, info.getDataDictionary(), type, members);
          into.addGroup(group);
        }
      } else if (root.isDataField(tag)) {
        String data = "a" + Wire.SOH + "10=123" + Wire.SOH + "44=" + random.nextInt(1000);
        into.setInt(tag - 1, data.length());
        into.setString(tag, data);
      } else if (kind != FieldType.LENGTH && tag != 1185) {
        // QuickFIX/J does not know SecurityXML as a data field.
        into.setString(tag, value(root, tag, kind));
      }
    }
  }

  private String value(DataDictionary dictionary, int tag, FieldType kind) {
    if (dictionary.hasFieldValue(tag)) {
      List<String> codes =
          candidates().filter(code -> dictionary.isFieldValue(tag, code)).limit(20).toList();
      if (!codes.isEmpty()) {
        return codes.get(random.nextInt(codes.size()));
      }
    }

    if (NUMBERS.containsKey(tag) || tag == 111 || tag == 1138) {
      return BigDecimal.valueOf(1 + random.nextInt(1_000_000_000), random.nextInt(9))
          .toPlainString();
    }

    if (tag == 75) {
      return "20240304";
    }

    boolean timed = kind == FieldType.UTCTIMESTAMP || kind == FieldType.TIME || tag == 60;
    return timed ? time() : "v=|;" + random.nextInt(1_000_000);
  }

  private String time() {
    return TIME.format(LocalDateTime.of(2024, 3, 4, 0, 0).plusNanos(random.nextLong(Values.DAY)));
  }

  private static int count(FieldMap fields) {
    int[] count = {0};
    fields.iterator().forEachRemaining(field -> count[0]++);
    fields
        .groupKeyIterator()
        .forEachRemaining(tag -> fields.getGroups(tag).forEach(group -> count[0] += count(group)));
    return count[0];
  }

  private static List<String> types(DataDictionary dictionary) {
    return Stream.of("", "A", "B", "C")
        .flatMap(first -> candidates().map(second -> first + second))
        .filter(dictionary::isMsgType)
        .toList();
  }

  private static Stream<String> candidates() {
    return IntStream.rangeClosed('0', 'z')
        .filter(Character::isLetterOrDigit)
        .mapToObj(Character::toString);
  }
}
