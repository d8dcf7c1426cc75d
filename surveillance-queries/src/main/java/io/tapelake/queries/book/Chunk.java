package io.tapelake.queries.book;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.io.IOUtil;
import org.apache.iceberg.io.SeekableInputStream;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/** Where one flat column of a row group lies in its file. Thread-safe. */
final class Chunk {
  /** A data page, with its header. */
  record Page(long offset, int length, int firstRow, Bounds bounds) {}

  final SchemaElement element;
  final CompressionCodec codec;
  final Bounds bounds;

  /** The place of the dictionary, or of the first page if there is none. */
  final long start;

  private final long length;
  private final long offsetIndex;
  private final int offsetIndexLength;
  private final long columnIndex;
  private final int columnIndexLength;
  private volatile @Nullable List<Page> pages;

  Chunk(SchemaElement element, ColumnChunk chunk) {
    ColumnMetaData metadata = chunk.meta_data;
    long dictionary = metadata.dictionary_page_offset;
    this.element = element;
    this.codec = metadata.codec;
    this.bounds = bounds(metadata.statistics, metadata.num_values);
    this.start =
        dictionary > 0
            ? Math.min(dictionary, metadata.data_page_offset)
            : metadata.data_page_offset;
    this.length = metadata.total_compressed_size;
    this.offsetIndex = chunk.offset_index_offset;
    this.offsetIndexLength = chunk.offset_index_length;
    this.columnIndex = chunk.column_index_offset;
    this.columnIndexLength = chunk.column_index_length;
  }

  static byte[] bytes(SeekableInputStream in, long offset, int length) throws IOException {
    byte[] bytes = new byte[length];
    in.seek(offset);
    IOUtil.readFully(in, bytes, 0, length);
    return bytes;
  }

  List<Page> pages(SeekableInputStream in) throws IOException {
    List<Page> known = pages;
    if (known == null) {
      known = offsetIndexLength > 0 ? indexed(in) : walked(in);
      this.pages = known;
    }

    return known;
  }

  private List<Page> indexed(SeekableInputStream in) throws IOException {
    ColumnIndex index =
        columnIndexLength > 0
            ? Util.readColumnIndex(stream(in, columnIndex, columnIndexLength))
            : null;
    List<Page> found = new ArrayList<>();
    for (PageLocation page :
        Util.readOffsetIndex(stream(in, offsetIndex, offsetIndexLength)).page_locations) {
      Bounds known = index == null ? Bounds.UNKNOWN : bounds(index, found.size());
      found.add(
          new Page(page.offset, page.compressed_page_size, (int) page.first_row_index, known));
    }

    return found;
  }

  // Trino writes no page index.
  private List<Page> walked(SeekableInputStream in) throws IOException {
    ByteArrayInputStream rest = stream(in, start, Math.toIntExact(length));
    List<Page> found = new ArrayList<>();
    int row = 0;
    while (rest.available() > 0) {
      int before = rest.available();
      PageHeader header = Util.readPageHeader(rest);
      rest.skipNBytes(header.compressed_page_size);
      if (header.isSetData_page_header() || header.isSetData_page_header_v2()) {
        found.add(
            new Page(start + length - before, before - rest.available(), row, Bounds.UNKNOWN));
        row +=
            header.isSetData_page_header()
                ? header.data_page_header.num_values
                : header.data_page_header_v2.num_values;
      }
    }

    return found;
  }

  private static ByteArrayInputStream stream(SeekableInputStream in, long offset, int length)
      throws IOException {
    return new ByteArrayInputStream(bytes(in, offset, length));
  }

  private static Bounds bounds(@Nullable Statistics statistics, long rows) {
    if (statistics == null) {
      return Bounds.UNKNOWN;
    }

    boolean isCounted = statistics.isSetNull_count();
    return isCounted && statistics.null_count == rows
        ? Bounds.ALL_NULL
        : new Bounds(
            statistics.getMin_value(),
            statistics.getMax_value(),
            !isCounted || statistics.null_count > 0,
            true);
  }

  private static Bounds bounds(ColumnIndex index, int page) {
    return index.null_pages.get(page)
        ? Bounds.ALL_NULL
        : new Bounds(
            ByteBuffers.toByteArray(index.min_values.get(page)),
            ByteBuffers.toByteArray(index.max_values.get(page)),
            !index.isSetNull_counts() || index.null_counts.get(page) > 0,
            true);
  }
}
