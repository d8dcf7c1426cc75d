package io.tapelake.console.desk;

import io.tapelake.console.api.Call;
import io.tapelake.console.api.Json;
import io.tapelake.console.api.Refusal;
import io.tapelake.console.api.Reply;
import io.tapelake.queries.Rows;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A result of any length. Its rows wait in a file, so that a failure on the way is sent as an error
 * and never as a shorter result.
 */
final class TableReply implements Rows, Closeable {
  private static final long MAX_BYTES = 1L << 30;

  /** What a column's values were before JSON made texts of them. */
  enum Kind {
    NUMBER,
    BYTES,
    OTHER
  }

  record Column(String name, Kind kind) {}

  private final Path file;
  private final OutputStream out;
  private final long limit;
  private final Map<String, Object> head = new LinkedHashMap<>();
  private final List<String> notes = new ArrayList<>();
  private final List<Column> columns = new ArrayList<>();
  private long rows;
  private long bytes;

  /** Rows past the limit are only counted. */
  TableReply(Call call, long limit) throws IOException {
    this.file = call.scratch().resolve("rows.json");
    this.out = new BufferedOutputStream(Files.newOutputStream(file));
    this.limit = limit;
  }

  TableReply(Call call) throws IOException {
    this(call, Long.MAX_VALUE);
  }

  @Override
  public void start(List<String> names) {
    names.forEach(name -> columns.add(new Column(name, Kind.OTHER)));
  }

  @Override
  public void add(List<@Nullable Object> row) {
    if (++rows > limit) {
      return;
    }

    Map<String, @Nullable Object> named = new LinkedHashMap<>();
    for (int i = 0; i < row.size(); i++) {
      Object value = row.get(i);
      String name = columns.get(i).name();
      named.put(name, value);
      if (value instanceof Number || value instanceof ByteBuffer) {
        columns.set(i, new Column(name, value instanceof Number ? Kind.NUMBER : Kind.BYTES));
      }
    }

    byte[] json = Json.bytes(named);
    bytes += json.length;
    if (bytes > MAX_BYTES) {
      throw new Refusal(Refusal.Code.TOO_LARGE, "Cannot send over 1 GiB of rows: ask for less.");
    }

    try {
      out.write(rows == 1 ? '\n' : ',');
      out.write(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Adds a sentence on what the rows do not show. */
  void note(String sentence) {
    notes.add(sentence);
  }

  TableReply with(String name, Object value) {
    head.put(name, value);
    return this;
  }

  /** The rows come last, so that a client can handle each as it arrives. */
  Reply reply() {
    with("columns", columns).with("notes", notes).with("row_count", rows);
    byte[] start = Json.bytes(head);
    return context -> {
      OutputStream body = context.contentType("application/json").res().getOutputStream();
      body.write(start, 0, start.length - 1);
      body.write(",\"rows\":[".getBytes(StandardCharsets.UTF_8));
      Files.copy(file, body);
      body.write("]}".getBytes(StandardCharsets.UTF_8));
    };
  }

  @Override
  public void close() throws IOException {
    out.close();
  }
}
