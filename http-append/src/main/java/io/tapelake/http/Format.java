package io.tapelake.http;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A way to write a request's body. */
interface Format {
  /** Takes the parts of a body in order. Together they hold all of it that is not framing. */
  interface Parts {
    /** Takes the bytes of one event, and returns whether to go on. */
    boolean event(int line, int offset, byte[] raw) throws Refusal;

    /** Takes the rest of a body that cannot be divided any further. */
    void rest(int line, int offset, byte[] raw, String cause);
  }

  /** The value of the {@code protocol} column. */
  String protocol();

  /** What a part is called in sentences. */
  String partName();

  void split(byte[] body, Parts parts) throws Refusal;

  Row read(byte[] raw) throws BadRow;

  static Format of(@Nullable String contentType) throws Refusal {
    String type = contentType == null ? "" : contentType.split(";", -1)[0];
    return switch (type.strip().toLowerCase(Locale.ROOT)) {
      case "application/x-ndjson",
          "application/ndjson",
          "application/jsonl",
          "application/x-jsonlines",
          "application/jsonlines",
          "application/json" ->
          JsonLines.FORMAT;
      case "application/x-protobuf", "application/protobuf" -> ProtobufEvents.FORMAT;
      default ->
          throw new Refusal(
              415,
              "unsupported_type",
              "Cannot read the body: set Content-Type to application/x-ndjson or"
                  + " application/x-protobuf.");
    };
  }
}
