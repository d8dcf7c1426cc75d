package io.tapelake.queries.asof;

import io.tapelake.events.TapelakeException;
import io.tapelake.queries.Sql;
import java.util.stream.Collectors;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Trino's names for Iceberg's types. */
final class TrinoTypes {
  private TrinoTypes() {}

  static String of(Type type) {
    return switch (type.typeId()) {
      case BOOLEAN, DOUBLE, DATE, UUID, DECIMAL -> type.toString();
      case INTEGER -> "integer";
      case LONG -> "bigint";
      case FLOAT -> "real";
      case STRING -> "varchar";
      case BINARY, FIXED -> "varbinary";
      case TIME -> "time(6)";
      case TIMESTAMP ->
          "timestamp(6)" + (type.equals(Types.TimestampType.withZone()) ? " with time zone" : "");
      case LIST -> "array(" + of(type.asListType().elementType()) + ")";
      case MAP ->
          "map(%s, %s)".formatted(of(type.asMapType().keyType()), of(type.asMapType().valueType()));
      case STRUCT ->
          type.asStructType().fields().stream()
              .map(field -> Sql.name(field.name()) + " " + of(field.type()))
              .collect(Collectors.joining(", ", "row(", ")"));
      default -> throw new TapelakeException("Cannot read a past column of type " + type + ".");
    };
  }
}
