package io.tapelake.console.desk;

import io.tapelake.console.api.Call;
import io.tapelake.console.api.Parameters;
import io.tapelake.console.api.Refusal;
import io.tapelake.console.api.Reply;
import io.tapelake.events.Symbols;
import io.tapelake.queries.NamedRows;
import io.tapelake.queries.Sight;
import io.tapelake.queries.asof.AsOf;
import io.tapelake.queries.asof.Pins;
import io.tapelake.queries.changes.Changes;
import io.tapelake.queries.export.Export;
import io.tapelake.queries.export.ExportFolder;
import io.tapelake.queries.tca.TcaReport;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What the owner's commands work out from the files, here from the rows that a person sees. */
final class RecordRoutes {
  private RecordRoutes() {}

  static Reply changes(Call call) throws IOException {
    String name = call.path("table");
    if (!name.matches("[a-z0-9_]{1,100}")) {
      throw Refusal.badRequest("Cannot list the changes of that: it is no table's name.");
    }

    Parameters query = call.query();
    AsOf from = Inputs.commit(query, "from");
    AsOf to = Inputs.commit(query, "to");
    Pins later = Inputs.pins(call, to, List.of(name));
    Pins earlier = from.isNow() ? later.atStart() : Inputs.pins(call, from, List.of(name));
    Changes changes = new Changes(name, earlier, later);
    if (changes.isBackward() && !to.isNow()) {
      throw Refusal.badRequest("Cannot list changes: `from` names a later commit than `to`.");
    }

    try (TableReply table = new TableReply(call)) {
      changes.list(table, table::note);
      return table.with("as_of", later.only(name)).reply();
    }
  }

  static Reply tca(Call call) throws IOException {
    Parameters query = call.query();
    TcaReport.Request request =
        new TcaReport.Request(
            Inputs.day(query),
            query.choice("by", TcaReport.By.class).orElse(TcaReport.By.ORDER),
            query.text("symbol").map(Symbols::canonical).orElse(null),
            query.text("order").orElse(null));
    int limit = query.number("limit", 1, Integer.MAX_VALUE, Integer.MAX_VALUE);
    Pins pins = Inputs.pins(call, Inputs.commit(query, "as_of"), TcaReport.TABLES);
    try (TableReply table = new TableReply(call, limit)) {
      TcaReport.Outcome outcome = TcaReport.write(call.services().lake(), pins, request, table);
      Inputs.sight(call).sentences().forEach(table::note);
      outcome.notes(request).forEach(table::note);
      return table.with("as_of", pins.toString()).reply();
    }
  }

  /** The latest days on which the person has fills, for a page that is opened without one. */
  static Reply tcaDays(Call call) {
    List<Object> days = new ArrayList<>();
    call.trino()
        .run(
            "SELECT DISTINCT trading_date FROM executions WHERE trading_date IS NOT NULL"
                + " ORDER BY 1 DESC LIMIT 30",
            new NamedRows(row -> days.addAll(row.values())));
    return Reply.json(Map.of("days", days));
  }

  static Reply export(Call call) throws IOException {
    Export.Kind kind =
        switch (call.path("format")) {
          case "rts24" -> Export.Kind.RTS24;
          case "cat" -> Export.Kind.CAT;
          default -> throw Refusal.notFound("Cannot export that format: name rts24 or cat.");
        };
    Parameters query = call.query();
    Export.Request request =
        Inputs.valid(
            () ->
                new Export.Request(
                    kind,
                    Inputs.day(query),
                    query.text("venue").orElse(null),
                    query.text("reporter").orElse(null)));
    Pins pins = Inputs.pins(call, Inputs.commit(query, "as_of"), Export.TABLES);
    call.audit("as_of", pins);
    Sight sight = Inputs.sight(call);
    Path folder = call.scratch().resolve("export");
    Export.write(call.services().lake(), pins, sight, request, folder);
    Path zip = call.scratch().resolve("export.zip");
    String records = request.fileName(sight);
    ExportFolder.zip(folder, records, new BufferedOutputStream(Files.newOutputStream(zip)));
    return Reply.file(zip, records.replaceFirst("\\.\\w+$", ".zip"), "application/zip");
  }
}
