package io.tapelake.console.desk;

import io.tapelake.console.api.Call;
import io.tapelake.console.api.Parameters;
import io.tapelake.console.api.Refusal;
import io.tapelake.console.api.Reply;
import io.tapelake.queries.asof.Pins;
import io.tapelake.queries.named.Inquiry;
import io.tapelake.queries.named.Investigation;
import io.tapelake.queries.named.Parameter;
import java.io.IOException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The built-in investigations, and the pinning of any query. */
final class QueryRoutes {
  record Named(String name, String purpose, List<Argument> parameters) {}

  record Argument(
      String name, String kind, boolean required, @Nullable String fallback, String meaning) {
    static Argument of(Parameter one) {
      return new Argument(
          one.name(), one.kind().toString(), one.isRequired(), one.fallback(), one.meaning());
    }
  }

  private QueryRoutes() {}

  static Reply list(Call call) {
    List<Named> queries = new ArrayList<>();
    for (Investigation one : Investigation.builtIn()) {
      List<Argument> arguments = one.parameters().stream().map(Argument::of).toList();
      queries.add(new Named(one.name(), one.purpose(), arguments));
    }

    return Reply.json(Map.of("queries", queries));
  }

  static Reply run(Call call) throws IOException {
    // Investigation.find would also open a file of the server's.
    Investigation investigation =
        Investigation.builtIn().stream()
            .filter(one -> one.name().equals(call.path("name")))
            .findFirst()
            .orElseThrow(() -> Refusal.notFound("Cannot find that investigation."));
    Parameters query = call.query();
    LocalDate day = query.text("date").isEmpty() ? null : Inputs.day(query);
    Inquiry inquiry = Inputs.valid(() -> investigation.with(query.all("argument"), day, null));
    Pins pins = Inputs.pins(call, Inputs.commit(query, "as_of"), Pins.SOURCES);
    try (TableReply table = new TableReply(call)) {
      call.trino().run(inquiry.sql(pins), table);
      return table.with("as_of", pins.toString()).reply();
    }
  }

  /** Runs nothing. The SQL names snapshots and offsets, and Trino judges whoever runs it. */
  static Reply pin(Call call) {
    Parameters body = call.body();
    Inquiry inquiry = new Inquiry(body.required("sql"), body.date("since").orElse(null));
    Pins pins = Inputs.pins(call, Inputs.commit(body, "as_of"), Pins.SOURCES);
    call.audit("as_of", pins);
    return Reply.json(Map.of("sql", inquiry.sql(pins), "as_of", pins.toString()));
  }
}
