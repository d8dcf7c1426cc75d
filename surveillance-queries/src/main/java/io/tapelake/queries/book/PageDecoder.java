package io.tapelake.queries.book;

import com.github.luben.zstd.Zstd;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.zip.CRC32;
import org.apache.iceberg.io.SeekableInputStream;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ValuesType;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type.Repetition;
import org.jspecify.annotations.Nullable;

/** Turns the pages of one column chunk into longs, a whole page at a time. */
final class PageDecoder {
  private final Chunk chunk;
  private final ColumnDescriptor descriptor;
  private final boolean isDecimal;
  private final Texts texts;
  private long @Nullable [] dictionary;
  private long[] values = new long[0];
  private int[] small = new int[0];
  private int[] levels = new int[0];

  PageDecoder(Chunk chunk, boolean isDecimal, Texts texts) {
    SchemaElement element = chunk.element;
    PrimitiveTypeName name =
        element.type == org.apache.parquet.format.Type.BYTE_ARRAY
            ? PrimitiveTypeName.BINARY
            : PrimitiveTypeName.valueOf(element.type.name());
    this.chunk = chunk;
    this.descriptor =
        new ColumnDescriptor(
            new String[] {element.name},
            new PrimitiveType(Repetition.OPTIONAL, name, element.type_length, element.name),
            0,
            element.repetition_type == FieldRepetitionType.REQUIRED ? 0 : 1);
    this.isDecimal = isDecimal;
    this.texts = texts;
  }

  /** The page's rows, with {@link Cells#NULL} for a null. The next call overwrites them. */
  long[] decode(SeekableInputStream in, Chunk.Page page, int rows) throws IOException {
    if (values.length < rows) {
      this.values = new long[rows];
    }

    ByteArrayInputStream stored =
        new ByteArrayInputStream(Chunk.bytes(in, page.offset(), page.length()));
    PageHeader header = Util.readPageHeader(stored);
    byte[] body = body(header, stored);
    ByteBuffer data;
    Encoding encoding;
    int present = rows;
    boolean isOptional = descriptor.getMaxDefinitionLevel() > 0;
    if (header.type == PageType.DATA_PAGE) {
      data = inflate(body, header.uncompressed_page_size);
      encoding = Encoding.valueOf(header.data_page_header.encoding.name());
      if (isOptional) {
        int end = data.getInt() + Integer.BYTES;
        present = readLevels(data, rows);
        data.position(end);
      }
    } else {
      DataPageHeaderV2 second = header.data_page_header_v2;
      int end = second.repetition_levels_byte_length + second.definition_levels_byte_length;
      if (isOptional) {
        present =
            readLevels(ByteBuffer.wrap(body).position(second.repetition_levels_byte_length), rows);
      }

      byte[] rest = Arrays.copyOfRange(body, end, body.length);
      data =
          second.is_compressed && present > 0
              ? inflate(rest, header.uncompressed_page_size - end)
              : ByteBuffer.wrap(rest);
      encoding = Encoding.valueOf(second.encoding.name());
    }

    if (present > 0 && encoding.usesDictionary()) {
      lookUp(dictionary(in), data, present);
    } else if (present > 0) {
      read(encoding, data, values, present);
    }

    for (int row = rows - 1, next = present - 1; next < row; row--) {
      values[row] = levels[row] == 0 ? Cells.NULL : values[next--];
    }

    return values;
  }

  private int readLevels(ByteBuffer data, int rows) {
    if (levels.length < rows) {
      this.levels = new int[rows];
    }

    unpack(data, 1, levels, rows);
    int present = 0;
    for (int row = 0; row < rows; row++) {
      present += levels[row];
    }

    return present;
  }

  private void lookUp(long[] entries, ByteBuffer data, int count) {
    if (small.length < count) {
      this.small = new int[values.length];
    }

    unpack(data, data.get(), small, count);
    for (int i = 0; i < count; i++) {
      values[i] = entries[small[i]];
    }
  }

  private long[] dictionary(SeekableInputStream in) throws IOException {
    if (dictionary == null) {
      int length = Math.toIntExact(chunk.pages(in).get(0).offset() - chunk.start);
      ByteArrayInputStream stored = new ByteArrayInputStream(Chunk.bytes(in, chunk.start, length));
      PageHeader header = Util.readPageHeader(stored);
      long[] entries = new long[header.dictionary_page_header.num_values];
      ByteBuffer data = inflate(body(header, stored), header.uncompressed_page_size);
      read(Encoding.PLAIN, data, entries, entries.length);
      this.dictionary = entries;
    }

    return dictionary;
  }

  private void read(Encoding encoding, ByteBuffer data, long[] into, int count) throws IOException {
    PrimitiveTypeName type = descriptor.getPrimitiveType().getPrimitiveTypeName();
    if (encoding == Encoding.PLAIN && type == PrimitiveTypeName.INT64) {
      data.order(ByteOrder.LITTLE_ENDIAN).asLongBuffer().get(into, 0, count);
      return;
    }

    ValuesReader reader = encoding.getValuesReader(descriptor, ValuesType.VALUES);
    reader.initFromPage(count, ByteBufferInputStream.wrap(data));
    for (int i = 0; i < count; i++) {
      into[i] =
          switch (type) {
            case INT64 -> reader.readLong();
            case INT32 -> reader.readInteger();
            case BOOLEAN -> reader.readBoolean() ? 1 : 0;
            case BINARY, FIXED_LEN_BYTE_ARRAY -> cell(reader.readBytes().getBytes());
            case INT96, FLOAT, DOUBLE -> throw new IOException(descriptor + " has the wrong type");
          };
    }
  }

  // Some engines write decimals as bytes.
  private long cell(byte[] value) {
    return isDecimal ? new BigInteger(value).longValueExact() : texts.id(value);
  }

  private static byte[] body(PageHeader header, ByteArrayInputStream stored) throws IOException {
    byte[] body = stored.readAllBytes();
    CRC32 checksum = new CRC32();
    checksum.update(body);
    if (header.isSetCrc() && header.crc != (int) checksum.getValue()) {
      throw new IOException("a page does not match its checksum");
    }

    return body;
  }

  private ByteBuffer inflate(byte[] body, int size) throws IOException {
    byte[] bytes;
    if (chunk.codec == CompressionCodec.ZSTD) {
      bytes = Zstd.decompress(body, size);
    } else {
      CodecFactory codecs = new CodecFactory(new PlainParquetConfiguration(), 0);
      try {
        bytes =
            codecs
                .getDecompressor(CompressionCodecName.fromParquet(chunk.codec))
                .decompress(BytesInput.from(body), size)
                .toInputStream()
                .readNBytes(size);
      } finally {
        codecs.release();
      }
    }

    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  /** Reads Parquet's mix of repeated and bit-packed runs. */
  private static void unpack(ByteBuffer data, int width, int[] into, int count) {
    int at = data.arrayOffset() + data.position();
    byte[] bytes = data.array();
    long mask = (1L << width) - 1;
    for (int done = 0; done < count; ) {
      int header = 0;
      for (int shift = 0; ; shift += 7) {
        byte next = bytes[at++];
        header |= (next & 0x7f) << shift;
        if (next >= 0) {
          break;
        }
      }

      boolean isPacked = (header & 1) == 1;
      int end = (int) Math.min(count, done + (header >>> 1) * (isPacked ? 8L : 1L));
      long bits = 0;
      int held = 0;
      for (int i = done; i < (isPacked ? end : done + 1); i++) {
        for (; held < width; held += 8) {
          bits |= (bytes[at++] & 0xffL) << held;
        }

        into[i] = (int) (bits & mask);
        bits >>>= width;
        held -= width;
      }

      if (!isPacked) {
        Arrays.fill(into, done, end, into[done]);
      }

      done = end;
    }
  }
}
