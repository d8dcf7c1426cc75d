package io.tapelake.events;

import static com.google.protobuf.WireFormat.WIRETYPE_LENGTH_DELIMITED;
import static com.google.protobuf.WireFormat.WIRETYPE_VARINT;
import static io.tapelake.events.v1.EventBatch.COLUMNS_FIELD_NUMBER;
import static io.tapelake.events.v1.PackedColumn.CODES_FIELD_NUMBER;
import static io.tapelake.events.v1.PackedColumn.DELTAS_FIELD_NUMBER;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.WireFormat;
import io.tapelake.events.v1.EventBatch;
import io.tapelake.events.v1.PackedColumn;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * A {@code PackedColumn} whose two large fields stay encoded, for {@link Varints} to handle. All
 * else is left to protobuf, which reads a message in pieces as it would read it whole.
 *
 * @param rest every other field
 */
record WireColumn(PackedColumn rest, Varints deltas, Varints codes) {
  private static final int COLUMN_TAG = (COLUMNS_FIELD_NUMBER << 3) | WIRETYPE_LENGTH_DELIMITED;

  /** Returns the columns of an {@code EventBatch}, and merges its other fields into the header. */
  static List<WireColumn> readAll(byte[] batch, EventBatch.Builder header) throws IOException {
    List<WireColumn> columns = new ArrayList<>();
    CodedInputStream in = CodedInputStream.newInstance(batch);
    int merged = 0;
    while (!in.isAtEnd()) {
      int start = in.getTotalBytesRead();
      int tag = in.readTag();
      if (tag == COLUMN_TAG) {
        header.mergeFrom(batch, merged, start - merged);
        int outerLimit = in.pushLimit(in.readRawVarint32());
        WireColumn column = read(batch, in);
        // So many include one that is unknown or doubled, and millions would fill the heap.
        if (columns.size() <= Slots.COUNT) {
          columns.add(column);
        }

        in.popLimit(outerLimit);
        merged = in.getTotalBytesRead();
      } else {
        skip(in, tag);
      }
    }

    header.mergeFrom(batch, merged, batch.length - merged);
    return columns;
  }

  /** The bytes that {@link #writeTo} writes. */
  int fieldSize() {
    return CodedOutputStream.computeTagSize(COLUMNS_FIELD_NUMBER)
        + CodedOutputStream.computeUInt32SizeNoTag(size())
        + size();
  }

  /** Writes it as one of an {@code EventBatch}'s columns. */
  void writeTo(CodedOutputStream out) throws IOException {
    out.writeUInt32NoTag(COLUMN_TAG);
    out.writeUInt32NoTag(size());
    rest.writeTo(out);
    deltas.writeTo(out, DELTAS_FIELD_NUMBER);
    codes.writeTo(out, CODES_FIELD_NUMBER);
  }

  private int size() {
    return rest.getSerializedSize()
        + deltas.fieldSize(DELTAS_FIELD_NUMBER)
        + codes.fieldSize(CODES_FIELD_NUMBER);
  }

  private static WireColumn read(byte[] batch, CodedInputStream in) throws IOException {
    PackedColumn.Builder rest = PackedColumn.newBuilder();
    Varints deltas = new Varints();
    Varints codes = new Varints();
    while (!in.isAtEnd()) {
      int start = in.getTotalBytesRead();
      int tag = in.readTag();
      int field = WireFormat.getTagFieldNumber(tag);
      Varints values =
          field == DELTAS_FIELD_NUMBER ? deltas : field == CODES_FIELD_NUMBER ? codes : null;
      // A writer may give a repeated field in several pieces, or number by number.
      if (values != null && WireFormat.getTagWireType(tag) == WIRETYPE_LENGTH_DELIMITED) {
        int length = in.readRawVarint32();
        in.skipRawBytes(length);
        if (!values.addEncoded(batch, in.getTotalBytesRead() - length, length)) {
          throw BatchException.notProtobuf();
        }
      } else if (values != null && WireFormat.getTagWireType(tag) == WIRETYPE_VARINT) {
        values.add(in.readRawVarint64());
      } else {
        skip(in, tag);
        rest.mergeFrom(batch, start, in.getTotalBytesRead() - start);
      }
    }

    return new WireColumn(rest.build(), deltas, codes);
  }

  private static void skip(CodedInputStream in, int tag) throws IOException {
    if (!in.skipField(tag)) {
      throw BatchException.notProtobuf();
    }
  }
}
