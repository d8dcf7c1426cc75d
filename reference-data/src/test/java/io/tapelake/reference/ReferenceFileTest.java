package io.tapelake.reference;

import static io.tapelake.reference.ReferenceKind.ACCOUNTS;
import static io.tapelake.reference.ReferenceKind.CALENDARS;
import static io.tapelake.reference.ReferenceKind.INSTRUMENTS;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapelake.events.TapelakeException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ReferenceFileTest {
  private static final String CLEAN =
      """
      account,owner,desk,type,valid_from
      007,Zoë O’Neil,Cash,client,2024-01-31
      H1,=Firm,,house,
      """;

  static Stream<Named<byte[]>> savings() {
    return Stream.of(
        utf8("clean", CLEAN),
        utf8("BOM", "\uFEFF" + CLEAN),
        utf8("CRLF", CLEAN.replace("\n", "\r\n")),
        utf8("CR", CLEAN.replace('\n', '\r')),
        utf8("no last newline", CLEAN.strip()),
        utf8("Ctrl-Z", CLEAN + (char) 0x1A),
        utf8("semicolons", CLEAN.replace(',', ';')),
        utf8("tabs", CLEAN.replace(',', '\t')),
        utf8("sep line", "sep=^\n" + CLEAN.replace(',', '^')),
        utf8("titles", "Account\n\"Our\" list; final,,,,\n,,,,\n" + CLEAN),
        utf8("blank rows", CLEAN.replace("\n", "\n\n,,,,\n")),
        utf8("padding", CLEAN.replace(",", " ,\u00A0")),
        utf8("empty columns", CLEAN.replaceAll("(?m)^(.+)$", ",$1,,")),
        utf8("quotes", CLEAN.replaceAll("[^,\n]+", "\"$0\"")),
        utf8("headings", CLEAN.replace("type,valid_from", "Account Type,\"VALID\nFROM\"")),
        utf8("twice", CLEAN + "\uFEFF" + CLEAN),
        utf8("guarded zeros", CLEAN.replace("007", "\"=\"\"007\"\"\"")),
        utf8("loose accents", CLEAN.replace("ë", "e\u0308")),
        utf8("remarks", "# By hand\n" + CLEAN.replace("valid_from", "From (y-m-d)") + "# End"),
        utf8("N/A", CLEAN.replace(",,", ",N/A,")),
        Named.of("UTF-16 with BOM", ("\uFEFF" + CLEAN).getBytes(UTF_16LE)),
        Named.of("UTF-16LE", CLEAN.getBytes(UTF_16LE)),
        Named.of("UTF-16BE", CLEAN.getBytes(UTF_16BE)),
        Named.of("Windows-1252", CLEAN.getBytes(Charset.forName("windows-1252"))));
  }

  @ParameterizedTest
  @MethodSource("savings")
  void readsAFileHoweverItWasSaved(byte[] bytes) {
    assertThat(Csv.describe(ReferenceFile.parse(ACCOUNTS, "f", bytes, CsvOptions.DETECT).entries()))
        .containsExactly(
            "007 2024-01-31.. {OWNER=Zoë O’Neil, DESK=Cash, ACCOUNT_TYPE=CLIENT}",
            "H1 .. {OWNER==Firm, ACCOUNT_TYPE=HOUSE}");
  }

  @Test
  void addsUpRowsOfOneKeyAndPeriod() {
    ReferenceFile file =
        Csv.read(
            INSTRUMENTS,
            """
            Ticker,Alias,CUSIP,Security IDs,Ccy,Notes
            BRK B,BRKb|BRK/B@XNYS,084670702,exchange:7,usd,big
            BRK.B,BRK-B,,,,
            VOD,,,,GBp,
            """);

    assertThat(Csv.describe(file.entries()))
        .containsExactly(
            "BRK.B .. {ALIASES=[BRK-B, BRK.B@XNYS, BRKb],"
                + " SECURITY_IDS=[CUSIP:084670702, EXCHANGE:7], CURRENCY=USD}",
            "VOD .. {CURRENCY=GBp}");
    assertThat(file.ignoredColumns()).containsExactly("Notes");
  }

  @Test
  void aCalendarStartsFromTheBuiltInOne() {
    ReferenceFile file =
        Csv.read(
            CALENDARS,
            """
            MIC;Zone;Close;Weekend;Holidays
            xcme;;4:00 PM;;Monday, January 1, 2024, July 4, 2024
            XCME;;;;2024-12-25,2025-01-01
            COIN;utc;24:00;none;
            """);

    assertThat(Csv.describe(file.entries()))
        .containsExactly(
            "COIN .. {ZONE=UTC, CLOSE_TIME=00:00}",
            "XCME .. {ZONE=America/Chicago, ROLL_TIME=16:30, CLOSE_TIME=16:00,"
                + " WEEKEND=[SATURDAY, SUNDAY],"
                + " HOLIDAYS=[2024-01-01, 2024-07-04, 2024-12-25, 2025-01-01]}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      quoteCharacter = '`',
      textBlock =
          """
          ACCOUNTS ~ account,owner/A,B/1.2E+11,C ~ line 3, column account: '1.2E+11' looks like an id
          ACCOUNTS ~ T//account,owner,x/A,B,"/"/C,#REF! ~ line 6, column owner: '#REF!' is a spread
          ACCOUNTS ~ account,owner/A,unknown ~ line 2, column owner: 'unknown' would be one owner
          ACCOUNTS ~ account,type/A,friend ~ line 2, column account_type: 'friend' is not a type
          ACCOUNTS ~ account,owner/,B ~ line 2, column account: '' names nothing
          ACCOUNTS ~ account,owner/A,Smith, J ~ line 2: 'J' is beyond the last heading
          ACCOUNTS ~ account,owner/A,B/C;D ~ line 3: 'C;D' is one value where the header has 2
          ACCOUNTS ~ account,owner/A,B/C,"D/E,F ~ line 3: a quote is not closed
          ACCOUNTS ~ account,owner/A,"B/C,D" ~ line 2, column owner: 'B C,D' holds a line break
          ACCOUNTS ~ account,owner/A,B/A,C ~ line 3, column owner: 'C' differs from an earlier row
          ACCOUNTS ~ account,owner/A,B/Total,1 ~ line 3, column account: 'Total' looks like a row
          ACCOUNTS ~ account,owner/A,B/1 row, ~ line 3: '1 row' has no owner
          ACCOUNTS ~ account,owner,from/A,B,/A,C,2024-01-02 ~ line 3: 'A' has another row that also
          ACCOUNTS ~ account,from,to/A,2024-01-02,2024-01-01 ~ line 2, column valid_to: '2024-01-01'
          ACCOUNTS ~ account,owner,Owner ID/A,B,C ~ line 1: the columns 'owner' and 'Owner ID' mean
          ACCOUNTS ~ account,owner/A,B/desk,account,owner/C,D,E ~ line 3: it is a header with other
          CALENDARS ~ mic,open/XNYS.,9:30 ~ line 2, column calendar: 'XNYS.' is not a MIC
          ACCOUNTS ~ account,owner ~ it has a header but no rows
          ACCOUNTS ~ symbol,isin/A,B ~ none of its first 50 lines is a header with the column account
          INSTRUMENTS ~ symbol/1-Mar ~ line 2, column symbol: '1-Mar' looks like an id
          INSTRUMENTS ~ symbol,isin/A,US0378331006 ~ line 2, column isin: 'US0378331006' is not
          INSTRUMENTS ~ symbol,cusip/A,37833100 ~ line 2, column cusip: '37833100' does not have 9
          INSTRUMENTS ~ symbol,currency/A,gbp ~ line 2, column currency: 'gbp' could be pounds or
          INSTRUMENTS ~ symbol,price_scale/A,2 ~ line 2, column price_scale: '2' is above 1
          CALENDARS ~ calendar,zone/A,EST ~ line 2, column zone: 'EST' does not name one time zone
          CALENDARS ~ calendar,open/A,9:30 ~ line 2: 'A' is not a built-in venue
          CALENDARS ~ calendar,zone/XCME,UTC ~ line 2: 'XCME' is an overnight market in another zone
          CALENDARS ~ calendar,open/XNYS,0.395 ~ line 2, column open_time: '0.395' is not a time
          CALENDARS ~ calendar,half_days/XNYS,2024-07-03 ~ line 2: 'XNYS' has half days but no
          CALENDARS ~ mic,weekend/XNYS,mon|tue|wed|thu|fri|sat|sun ~ line 2: 'XNYS' never trades
          CALENDARS ~ mic,holiday,to/XNYS,2025-01-01,2024-12-31 ~ line 2, column holidays: '2025-01-01'
          """)
  void namesThePlaceAndTheCause(ReferenceKind kind, String lines, String message) {
    assertThatThrownBy(() -> Csv.read(kind, lines.replace('/', '\n')))
        .isInstanceOf(TapelakeException.class)
        .hasMessageStartingWith("Cannot load in.csv: " + message);
  }

  @Test
  void takesAnEncodingThatItCannotDetect() {
    Charset japanese = Charset.forName("Shift_JIS");
    byte[] bytes = "account,owner\nA,東京証券\n".getBytes(japanese);

    assertThat(
            Csv.describe(
                ReferenceFile.parse(ACCOUNTS, "f", bytes, new CsvOptions(japanese, null, null))
                    .entries()))
        .containsExactly("A .. {OWNER=東京証券}");
    assertThatThrownBy(() -> ReferenceFile.parse(ACCOUNTS, "f", bytes, CsvOptions.DETECT))
        .hasMessageContainingAll("line 2", "--encoding");
  }

  @Test
  void refusesWhatIsNotASmallCsvFile(@TempDir Path folder) {
    assertThatThrownBy(() -> Csv.read(ACCOUNTS, "PK\3\4...")).hasMessageContaining("workbook");
    assertThatThrownBy(() -> Csv.read(ACCOUNTS, CLEAN + "x".repeat(Sheet.MAX_LINE_CHARACTERS + 1)))
        .hasMessageContaining("line 4: it is longer than");
    assertThatThrownBy(() -> Csv.read(INSTRUMENTS, "symbol\n" + "A\n".repeat(Sheet.MAX_LINES)))
        .hasMessageContaining("more than 500000 lines");
    assertThatThrownBy(
            () ->
                ReferenceFile.parse(
                    ACCOUNTS, "f", new byte[ReferenceFile.MAX_BYTES + 1], CsvOptions.DETECT))
        .hasMessageContaining("larger than 32 MiB");
    assertThatThrownBy(() -> ReferenceFile.read(ACCOUNTS, folder.resolve("a"), CsvOptions.DETECT))
        .hasMessageEndingWith("there is no such file.");
  }

  @Test
  void findsTheSeparatorOfAListOfKeys() {
    assertThat(Csv.read(INSTRUMENTS, "symbol;;\nA;;\n").entries()).containsOnlyKeys("A");
  }

  @Test
  void aRowThatOnlyEndsAnAccountIsEnough() {
    assertThat(Csv.describe(Csv.read(ACCOUNTS, "account,valid_to\nA,1900-01-01").entries()))
        .isEqualTo(List.of("A ..1900-01-01 {}"));
  }

  private static Named<byte[]> utf8(String name, String text) {
    return Named.of(name, text.getBytes(UTF_8));
  }
}
