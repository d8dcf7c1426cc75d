package io.tapelake.queries.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.tapelake.events.Column;
import io.tapelake.events.EventTable;
import io.tapelake.events.TapelakeException;
import io.tapelake.queries.Sight;
import io.tapelake.queries.asof.Pins;
import io.tapelake.queries.day.OrderDay;
import io.tapelake.queries.day.Orders;
import io.tapelake.queries.day.Source;
import io.tapelake.reference.Reference;
import io.tapelake.reference.ReferenceKind;
import io.tapelake.tables.Lake;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.LocalDate;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes a day's records and their manifest to a new folder, which appears whole or not at all. The
 * same pins and request give the same bytes.
 */
public final class Export {
  public static final String MANIFEST = "manifest.json";

  /** The tables to pin. */
  public static final List<String> TABLES =
      List.of(
          EventTable.ORDERS.tableName(),
          ReferenceKind.INSTRUMENTS.tableName(),
          ReferenceKind.CALENDARS.tableName());

  private static final int MANIFEST_VERSION = 1;

  /** A regulatory format. */
  public enum Kind {
    RTS24("rts24", "csv"),
    CAT("cat", "jsonl");

    private final String label;
    private final String extension;

    Kind(String label, String extension) {
      this.label = label;
      this.extension = extension;
    }

    public String label() {
      return label;
    }
  }

  /**
   * What to export.
   *
   * @param venue only the orders of this MIC; null for all
   * @param reporter the firm's LEI for RTS 24 or its IMID for CAT; null if not given
   */
  public record Request(
      Kind kind, LocalDate date, @Nullable String venue, @Nullable String reporter) {
    /** Refuses a code that cannot be right. */
    public Request {
      if (venue != null && !venue.matches("[A-Z0-9]{4}")) {
        throw new TapelakeException(
            "Cannot use the venue '" + venue + "': a MIC has 4 capitals or digits.");
      } else if (reporter != null && kind == Kind.RTS24 && !isLei(reporter)) {
        throw new TapelakeException(
            "Cannot use the LEI '"
                + reporter
                + "': it needs 20 capitals or digits, and the right check digits.");
      } else if (reporter != null && kind == Kind.CAT && !reporter.matches("[A-Za-z0-9]{1,7}")) {
        throw new TapelakeException(
            "Cannot use the IMID '" + reporter + "': it needs 1 to 7 letters or digits.");
      }
    }

    /** Such as {@code rts24-2026-03-02}. */
    public String name() {
      return kind.label + "-" + date;
    }

    public String fileName() {
      return fileName(Sight.ALL);
    }

    /** A file that lacks rows or values says so, even when it is parted from its manifest. */
    public String fileName(Sight sight) {
      return name() + (sight.isAll() ? "." : "-restricted.") + kind.extension;
    }
  }

  private Export() {}

  /** The folder must be absent or empty. */
  public static Tally write(Lake lake, Pins pins, Request request, Path folder) {
    return write(lake, pins, Sight.ALL, request, folder);
  }

  /** The same for a person, through whose connection the pins are read. */
  public static Tally write(Lake lake, Pins pins, Sight sight, Request request, Path folder) {
    return ExportFolder.create(
        folder,
        request,
        draft -> {
          Pins day = pins.since(request.date().minusDays(1));
          Reference reference = Source.reference(lake, day);
          try (OrderDay orders =
              OrderDay.read(Source.of(day, EventTable.ORDERS), request.date(), null)) {
            Tally tally = new Tally();
            String hash =
                writeFile(
                    draft.resolve(request.fileName(sight)),
                    out -> records(orders, reference, request, tally, out));
            String manifest = manifest(pins, sight, request, tally, hash);
            writeFile(draft.resolve(MANIFEST), out -> out.write(manifest));
            return tally;
          }
        });
  }

  /** By the check digits of ISO 17442. */
  static boolean isLei(String text) {
    if (!text.matches("[A-Z0-9]{18}[0-9]{2}")) {
      return false;
    }

    int remainder = 0;
    for (int i = 0; i < text.length(); i++) {
      int value = Character.digit(text.charAt(i), Character.MAX_RADIX);
      remainder = (remainder * (value < 10 ? 10 : 100) + value) % 97;
    }

    return remainder == 1;
  }

  private static void records(
      OrderDay day, Reference reference, Request request, Tally tally, Writer out)
      throws IOException {
    Layout layout =
        switch (request.kind()) {
          case RTS24 -> new Rts24(out, tally, reference, request);
          case CAT -> new Cat(out, tally, request);
        };
    for (String symbol : day.symbols()) {
      // The first pass finds each order's sessions, parent and start, which its records need.
      Orders orders = Orders.of(day, symbol, copies -> {});
      layout.startSymbol(symbol);
      day.events(
          symbol,
          copies -> {
            tally.addCopies(copies.size() - 1);
            Occurrence event = new Occurrence(copies, orders.of(copies.get(0)));
            try {
              if (request.venue() == null || request.venue().equals(event.ofOrder(Column.VENUE))) {
                layout.write(event);
              } else {
                tally.leaveOut("not at " + request.venue());
              }
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          });
    }
  }

  private static String manifest(Pins pins, Sight sight, Request request, Tally tally, String hash)
      throws IOException {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("manifest_version", MANIFEST_VERSION);
    json.put("format", request.kind().label);
    json.put("notice", "No regulator has validated this format.");
    if (!sight.isAll()) {
      json.put("restrictions", sight.sentences());
    }

    json.put("trading_date", request.date().toString());
    json.put("venue", request.venue());
    json.put("reporter", request.reporter());
    json.put("file", request.fileName(sight));
    json.put("sha256", hash);
    json.put("as_of", pins.toString());
    json.put("records", tally.records());
    json.put("events_left_out", tally.leftOut());
    json.put("copies_left_out", tally.copies());
    json.put("unfilled_fields", tally.unfilled());
    return new ObjectMapper().writerWithDefaultPrettyPrinter().writeValueAsString(json) + "\n";
  }

  private interface Content {
    void writeTo(Writer out) throws IOException;
  }

  /** Returns the file's SHA-256, once it is on disk. */
  private static String writeFile(Path path, Content content) throws IOException {
    try (FileChannel file =
        FileChannel.open(path, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
      MessageDigest digest = MessageDigest.getInstance("SHA-256");
      Writer out =
          new BufferedWriter(
              new OutputStreamWriter(
                  new DigestOutputStream(Channels.newOutputStream(file), digest), UTF_8));
      content.writeTo(out);
      out.flush();
      file.force(true);
      return HexFormat.of().formatHex(digest.digest());
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
