package io.tapelake.queries.export;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tapelake.queries.asof.Pins;
import io.tapelake.queries.day.DayLake;
import io.tapelake.queries.day.Script;
import io.tapelake.queries.day.SimulatedDay;
import io.tapelake.simulator.Size;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExportTest {
  private static final LocalDate DATE = LocalDate.of(2026, 1, 13);
  private static final String LEI = "529900T8BM49AURSDO55";
  private static final ObjectMapper JSON = new ObjectMapper();

  @TempDir static Path folder;
  private static DayLake lake;
  private static Pins pins;

  @BeforeAll
  static void load() throws IOException {
    String own = "54=5|40=2|44=40.05|38=300|59=0|15=USD|528=P|100=XNAS|109==SUM(A1,\"x\")|";
    String parent = "54=1|40=1|38=500|15=USD|1=CLIENT|528=A|11=P|37=P|";
    lake = new DayLake(folder);
    lake.loadInstruments("symbol,isin\nO'NEIL,US0378331005\n");
    lake.load(
        Script.together(
            new Script(DATE, "O'NEIL")
                .report("10:00:00.123456789", own + "11=A|37=7|150=0|39=0|151=300")
                .report(
                    "10:00:01",
                    own + "11=A|37=7|150=F|39=1|17=F|32=100|31=40.05|880=55|851=1|151=200")
                .report("10:00:02", own + "11=B|41=A|37=8|150=5|39=1|151=200")
                .report("10:00:03", own + "11=C|41=B|37=8|150=4|39=4|151=0")
                .report("10:00:04", own + "11=C|37=8|150=H|39=4|19=F|32=100|31=40.05"),
            new Script(DATE, "KIN")
                .report("11:00:00", parent + "150=0|39=0|151=500")
                .report(
                    "11:00:01",
                    "54=1|40=2|44=-1.5|38=100|59=3|1=CLIENT|100=XBOS|11=K|37=NONE|526=P|150=8|39=8|151=0"),
            new Script(DATE, "VOD")
                .report(
                    "09:00:00",
                    "54=1|40=2|44=71.25|38=10|15=GBp|100=XLON|11=V|37=9|150=0|39=0|151=10")));
    pins = Pins.current(lake.lake());
  }

  @AfterAll
  static void close() throws IOException {
    lake.close();
  }

  @Test
  void rts24HasARowForEachOrderEventWithItsTextUnaltered() throws IOException {
    Path out = export(pins, new Export.Request(Export.Kind.RTS24, DATE, "XNAS", LEI));
    List<String> lines = Files.readAllLines(out.resolve("rts24-2026-01-13.csv"));

    assertThat(lines.get(0).split(",", -1))
        .hasSize(52)
        .contains("21_event_affecting_the_order", "51_indicative_auction_volume");
    assertThat(lines.get(2))
        .startsWith(
            LEI
                + ",,\"=SUM(A1,\"\"x\"\")\",,,,DEAL,,2026-01-13T15:00:01.000000Z,DAVY,,,,,,XNAS,O'NEIL,"
                + "US0378331005,2026-01-13,7,PARF,LIMIT,LMTO,40.05,,,,40.05,USD,,MONE,SELL,ACTI,UNIT,,"
                + "300,200,200,100,,,,,PASV,,,,55,,,,BROKER/FIRM/20260113/A/");
    assertThat(lines.get(1)).contains(",2026-01-13T15:00:00.123456Z,", ",NEWO,");

    JsonNode manifest = JSON.readTree(out.resolve(Export.MANIFEST).toFile());
    assertThat(manifest.get("records"))
        .hasToString("{\"CAME\":1,\"NEWO\":1,\"PARF\":1,\"REME\":1}");
    assertThat(manifest.get("events_left_out")).hasToString("{\"BUST\":1,\"not at XNAS\":3}");
    assertThat(manifest.get("unfilled_fields").toString())
        .contains("{\"field\":\"13_priority_time_stamp\",\"unfilled\":4,\"applicable\":4}")
        .doesNotContain("01_submitting_entity", "28_transaction_price");
  }

  @Test
  void penceBecomePoundsAndANegativePriceStaysANumber() throws IOException {
    Path out = export(pins, new Export.Request(Export.Kind.RTS24, DATE, null, null));

    assertThat(out.resolve("rts24-2026-01-13.csv"))
        .content(UTF_8)
        .contains(",LMTO,0.7125,,,,,GBP,", ",REMO,LIMIT,LMTO,-1.5,");
  }

  @Test
  void catRoutesAChildUnderItsParentAndLeavesFillsToTheExchange() throws IOException {
    Path out = export(pins, new Export.Request(Export.Kind.CAT, DATE, null, "FIRM"));
    List<JsonNode> records = new ArrayList<>();
    for (String line : Files.readAllLines(out.resolve("cat-2026-01-13.jsonl"))) {
      records.add(JSON.readTree(line));
    }

    assertThat(records)
        .map(
            one ->
                texts(
                    one,
                    "type symbol side price quantity routedOrderID routeRejectedFlag cancelQty"))
        .containsExactly(
            "MENO KIN B - 500 - - -",
            "MEOR KIN B -1.5 100 K true -",
            "MENO O'NEIL SS 40.05 300 - - -",
            "MEOR O'NEIL SS 40.05 300 A false -",
            "MEOM O'NEIL SS 40.05 300 - - -",
            "MEOR O'NEIL SS 40.05 300 B false -",
            "MEOC O'NEIL - - - - - 200");
    assertThat(texts(records.get(1), "orderID orderKeyDate"))
        .isEqualTo(texts(records.get(0), "orderID eventTimestamp"));
    assertThat(texts(records.get(2), "eventTimestamp firmDesignatedID"))
        .isEqualTo("20260113T100000.123456789 -");
    assertThat(records).map(one -> one.get("firmROEID")).doesNotHaveDuplicates();

    JsonNode manifest = JSON.readTree(out.resolve(Export.MANIFEST).toFile());
    assertThat(manifest.get("events_left_out"))
        .hasToString("{\"BUST\":1,\"FILL\":1,\"not a US equity\":1}");
    assertThat(manifest.get("unfilled_fields").toString()).contains("MENO.firmDesignatedID");
  }

  @Test
  void copiesCountOnceAndAManifestsPinsGiveTheSameBytesLater() throws Exception {
    List<List<DayLake.Row>> files = SimulatedDay.of(1, new Size(2, 4_000, 0)).decoded();
    Export.Request request = new Export.Request(Export.Kind.RTS24, SimulatedDay.DATE, null, null);
    lake.load(files.get(2));
    Path alone = export(Pins.current(lake.lake()), request);
    JsonNode first = JSON.readTree(alone.resolve(Export.MANIFEST).toFile());
    lake.load(files.get(3));
    lake.expire("orders");

    JsonNode both =
        JSON.readTree(export(Pins.current(lake.lake()), request).resolve(Export.MANIFEST).toFile());
    assertThat(both.get("records")).isEqualTo(first.get("records"));
    assertThat(both.get("copies_left_out").asLong()).isGreaterThan(20);

    Path again = export(Pins.parse(lake.lake(), first.get("as_of").asText()), request);
    assertThat(again.resolve(Export.MANIFEST))
        .hasSameBinaryContentAs(alone.resolve(Export.MANIFEST));
    byte[] hash =
        MessageDigest.getInstance("SHA-256")
            .digest(Files.readAllBytes(again.resolve(request.fileName())));
    assertThat(HexFormat.of().formatHex(hash)).isEqualTo(first.get("sha256").asText());
    pins = Pins.current(lake.lake());
  }

  @Test
  void anExportReplacesNothingAndRefusesAWrongLei() throws IOException {
    Export.Request request = new Export.Request(Export.Kind.CAT, DATE, null, null);
    Path out = export(pins, request);

    assertThatThrownBy(() -> Export.write(lake.lake(), pins, request, out))
        .hasMessageContaining("the folder is not empty");
    assertThat(folder).isDirectoryNotContaining("glob:**.partial");
    assertThatThrownBy(
            () -> new Export.Request(Export.Kind.RTS24, DATE, null, LEI.replace('T', 'U')))
        .hasMessageContaining("check digits");
  }

  private static Path export(Pins at, Export.Request request) throws IOException {
    Path out = Files.createTempDirectory(folder, "out");
    Export.write(lake.lake(), at, request, out);
    return out;
  }

  private static String texts(JsonNode record, String names) {
    return Stream.of(names.split(" "))
        .map(name -> record.path(name).asText("-"))
        .collect(Collectors.joining(" "));
  }
}
