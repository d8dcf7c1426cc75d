package io.tapelake.http;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.WireFormat;
import io.tapelake.http.v1.AppendRequest;
import io.tapelake.http.v1.OrderEvent;
import java.io.IOException;
import java.util.Arrays;
import java.util.HexFormat;

/**
 * An {@link AppendRequest}. It is read field by field because the generated parser would keep no
 * event's own bytes, and would pass over a field of the wrong type, such as a price as a double.
 */
final class ProtobufEvents implements Format {
  static final Format FORMAT = new ProtobufEvents();

  private static final int EVENT_TAG = delimited(AppendRequest.EVENTS_FIELD_NUMBER);
  private static final int KEY_TAG = delimited(1);
  private static final int VALUE_TAG = delimited(2);

  private ProtobufEvents() {}

  @Override
  public String protocol() {
    return "HTTP.PROTOBUF";
  }

  @Override
  public String partName() {
    return "event";
  }

  @Override
  public void split(byte[] body, Parts parts) throws Refusal {
    CodedInputStream in = CodedInputStream.newInstance(body);
    for (int number = 1; in.getTotalBytesRead() < body.length; number++) {
      int offset = in.getTotalBytesRead();
      byte[] raw;
      try {
        if (in.readTag() != EVENT_TAG) {
          parts.rest(number, offset, from(body, offset), "the body is not an AppendRequest");
          return;
        }

        raw = in.readByteArray();
      } catch (IOException e) {
        parts.rest(number, offset, from(body, offset), "the body is cut short, or not protobuf");
        return;
      }

      if (!parts.event(number, in.getTotalBytesRead() - raw.length, raw)) {
        return;
      }
    }
  }

  @Override
  public Row read(byte[] raw) throws BadRow {
    CodedInputStream in = CodedInputStream.newInstance(raw);
    Row row = new Row();
    try {
      for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
        int number = WireFormat.getTagFieldNumber(tag);
        FieldDescriptor field = OrderEvent.getDescriptor().findFieldByNumber(number);
        if (field == null) {
          readUnknown(in, tag, row);
        } else {
          readKnown(in, tag, field, row);
        }
      }
    } catch (IOException e) {
      throw new BadRow("it is not valid protobuf near byte " + in.getTotalBytesRead());
    }

    return row;
  }

  private static void readKnown(CodedInputStream in, int tag, FieldDescriptor field, Row row)
      throws IOException, BadRow {
    if (WireFormat.getTagWireType(tag) != field.getLiteType().getWireType()) {
      throw new BadRow(field.getName() + " has another type than in append.proto");
    }

    if (field.isMapField()) {
      readEntry(in, row);
    } else if (field.getType() == FieldDescriptor.Type.INT64) {
      row.put(field.getName(), Long.toString(in.readInt64()));
    } else {
      row.put(field.getName(), text(in, field.getName()));
    }
  }

  private static void readEntry(CodedInputStream in, Row row) throws IOException, BadRow {
    int outer = in.pushLimit(in.readRawVarint32());
    String key = "";
    String value = "";
    for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
      if (tag == KEY_TAG) {
        key = text(in, "a key of extra");
      } else if (tag == VALUE_TAG) {
        value = text(in, "a value of extra");
      } else {
        throw new BadRow("extra has another type than in append.proto");
      }
    }

    in.popLimit(outer);
    row.putExtra(key, value);
  }

  private static void readUnknown(CodedInputStream in, int tag, Row row)
      throws IOException, BadRow {
    String number = Integer.toString(WireFormat.getTagFieldNumber(tag));
    String text =
        switch (WireFormat.getTagWireType(tag)) {
          case WireFormat.WIRETYPE_VARINT -> Long.toString(in.readInt64());
          case WireFormat.WIRETYPE_FIXED64 -> "0x" + HexFormat.of().toHexDigits(in.readFixed64());
          case WireFormat.WIRETYPE_FIXED32 -> "0x" + HexFormat.of().toHexDigits(in.readFixed32());
          case WireFormat.WIRETYPE_LENGTH_DELIMITED -> textOrHex(in.readBytes());
          default -> throw new BadRow("field " + number + " is a group, or has no known wire type");
        };
    String key = number;
    for (int repeat = 2; row.fields().containsKey(key); repeat++) {
      key = number + "#" + repeat;
    }

    row.put(key, text);
  }

  private static String text(CodedInputStream in, String what) throws IOException, BadRow {
    ByteString bytes = in.readBytes();
    if (!bytes.isValidUtf8()) {
      throw new BadRow(what + " is not UTF-8");
    }

    return bytes.toStringUtf8();
  }

  private static String textOrHex(ByteString bytes) {
    return bytes.isValidUtf8()
        ? bytes.toStringUtf8()
        : "0x" + HexFormat.of().formatHex(bytes.toByteArray());
  }

  private static byte[] from(byte[] body, int offset) {
    return Arrays.copyOfRange(body, offset, body.length);
  }

  private static int delimited(int field) {
    return field << 3 | WireFormat.WIRETYPE_LENGTH_DELIMITED;
  }
}
