package io.tapelake.console.desk;

import io.tapelake.console.api.Call;
import io.tapelake.console.api.Parameters;
import io.tapelake.console.api.Reply;
import io.tapelake.console.api.Services;
import io.tapelake.queries.evidence.Check;
import io.tapelake.queries.evidence.Evidence;
import io.tapelake.queries.evidence.PackRequest;
import io.tapelake.reconciliation.Reconciler;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Evidence packs. The console keeps none: the lake has their hashes, and the person the file. */
final class EvidenceRoutes {
  // The archive job may hold a long load's rows back for 30 seconds.
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private EvidenceRoutes() {}

  static Reply create(Call call) throws IOException {
    Parameters body = call.body();
    PackRequest request =
        Inputs.valid(
            () ->
                new PackRequest(
                    body.required("subject"),
                    call.person().name(),
                    Inputs.commit(body, "as_of"),
                    body.int64("margin").map(Duration::ofSeconds).orElse(PackRequest.MARGIN),
                    body.nanos("from").orElse(Long.MIN_VALUE),
                    body.nanos("to").orElse(Long.MAX_VALUE)));
    call.audit("subject", request.subject());
    Path file = call.scratch().resolve("pack.zip");
    Services services = call.services();
    Evidence.Created created;
    try (Reconciler reconciler = new Reconciler(services.kafka(), services.lake(), PATIENCE)) {
      created = evidence(call).create(request, scope -> reconciler.check(scope, List.of()), file);
    }

    call.audit("pack_id", created.packId());
    call.audit("sha256", created.sha256());
    Reply download = Reply.file(file, request.subject() + ".zip", "application/zip");
    return context ->
        download.send(
            context
                .header("Tapelake-Pack-Id", created.packId())
                .header("Tapelake-Sha256", created.sha256()));
  }

  static Reply verify(Call call, Path pack) {
    List<Check> checks = evidence(call).verify(pack);
    boolean isVerified = checks.stream().noneMatch(Check::fails);
    call.audit("verified", isVerified);
    return Reply.json(Map.of("verified", isVerified, "checks", checks));
  }

  static Reply list(Call call) throws IOException {
    try (TableReply table = new TableReply(call)) {
      evidence(call).list(table);
      return table.reply();
    }
  }

  private static Evidence evidence(Call call) {
    Services services = call.services();
    return new Evidence(
        services.lake(),
        call.trino(),
        Inputs.sight(call),
        services.gate().policy().tables(),
        Clock.systemUTC());
  }
}
