package io.tapelake.queries.evidence;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;

import io.tapelake.queries.IdempotentLog;
import io.tapelake.tables.Lake;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** The table {@code evidence_packs}, which only gains rows. */
final class PackTable {
  static final String NAME = "evidence_packs";

  private static final Type TEXT = Types.StringType.get();
  private static final Schema SCHEMA =
      new Schema(
          required(1, "pack_id", TEXT, "As in the pack's manifest"),
          required(2, "created_at", Types.TimestampType.withZone(), "When it was begun"),
          required(3, "created_by", TEXT, "Who asked for it"),
          optional(4, "case_id", TEXT, "Null for the pack of one alert"),
          required(5, "alert_ids", Types.ListType.ofRequired(11, TEXT), "Its alerts"),
          optional(6, "desk", TEXT, "The desk, if all its alerts have the same"),
          required(7, "format", Types.IntegerType.get(), "The version of the pack's format"),
          required(8, "bytes", Types.LongType.get(), "The archive's size"),
          required(9, "sha256", TEXT, "The hash of the whole archive"),
          required(
              10, "files", Types.MapType.ofRequired(12, 13, TEXT, TEXT), "The hash of each file"));

  private final IdempotentLog log;

  PackTable(Lake lake) {
    create(lake);
    this.log = new IdempotentLog(NAME, lake.catalog().loadTable(Lake.identifier(NAME)));
  }

  static void create(Lake lake) {
    IdempotentLog.create(lake, NAME, SCHEMA, "pack_id");
  }

  void record(Pack pack, int format) {
    Record row = log.newRow();
    row.setField("pack_id", pack.packId());
    row.setField("created_at", pack.createdAt().atOffset(ZoneOffset.UTC));
    row.setField("created_by", pack.createdBy());
    row.setField("case_id", pack.caseId());
    row.setField("alert_ids", pack.alertIds());
    row.setField("desk", pack.desk());
    row.setField("format", format);
    row.setField("bytes", pack.bytes());
    row.setField("sha256", pack.sha256());
    row.setField("files", pack.files());
    log.append(Expressions.equal("pack_id", pack.packId()), () -> row);
  }

  List<Pack> find(String packId) {
    return log.read(Expressions.equal("pack_id", packId)).stream().map(PackTable::pack).toList();
  }

  private static Pack pack(Record row) {
    Map<String, String> files = new TreeMap<>();
    ((Map<?, ?>) row.getField("files")).forEach((k, v) -> files.put(k.toString(), v.toString()));
    return new Pack(
        (String) row.getField("pack_id"),
        ((OffsetDateTime) row.getField("created_at")).toInstant(),
        (String) row.getField("created_by"),
        (String) row.getField("case_id"),
        ((List<?>) row.getField("alert_ids")).stream().map(Object::toString).toList(),
        (String) row.getField("desk"),
        (Long) row.getField("bytes"),
        (String) row.getField("sha256"),
        files);
  }
}
