package io.tapelake.console.api;

import io.javalin.http.Context;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** An answer that is ready to send. Nothing of it leaves before the request is audited. */
@FunctionalInterface
public interface Reply {
  void send(Context context) throws IOException;

  /** Takes what {@link Json} can write. */
  static Reply json(Object value) {
    byte[] bytes = Json.bytes(value);
    return context -> context.contentType("application/json").result(bytes);
  }

  /**
   * A download, usually of a file in {@link Call#scratch}.
   *
   * @param name offered to the browser, with '_' for all but letters, digits, '.' and '-'
   */
  static Reply file(Path file, String name, String contentType) {
    String plain = name.replaceAll("[^A-Za-z0-9.-]", "_");
    return context -> {
      context.contentType(contentType);
      context.header("Content-Disposition", "attachment; filename=\"" + plain + "\"");
      context.res().setContentLengthLong(Files.size(file));
      Files.copy(file, context.res().getOutputStream());
    };
  }
}
