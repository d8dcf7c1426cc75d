package io.tapelake.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Arrays;

/** One JSON object a line, in UTF-8. Numbers keep their text, and never become doubles. */
final class JsonLines implements Format {
  static final Format FORMAT = new JsonLines();

  private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};
  private static final JsonFactory JSON =
      JsonFactory.builder()
          // Senders choose the names, so a table of them would grow from request to request.
          .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(Limits.NESTING)
                  .maxNumberLength(Limits.EVENT_BYTES)
                  .maxNameLength(Limits.EVENT_BYTES)
                  .build())
          .build();

  private JsonLines() {}

  @Override
  public String protocol() {
    return "HTTP.JSON";
  }

  @Override
  public String partName() {
    return "line";
  }

  @Override
  public void split(byte[] body, Parts parts) throws Refusal {
    if (isUtf16(body)) {
      parts.rest(1, 0, body, "it is not UTF-8, but UTF-16 or binary");
      return;
    }

    int mark = BYTE_ORDER_MARK.length;
    int start =
        Arrays.equals(body, 0, Math.min(mark, body.length), BYTE_ORDER_MARK, 0, mark) ? mark : 0;
    for (int line = 1; start < body.length; line++) {
      int end = start;
      boolean blank = true;
      for (; end < body.length && body[end] != '\n'; end++) {
        blank &= body[end] == ' ' || body[end] == '\t' || body[end] == '\r';
      }

      if (!blank) {
        byte[] raw = Arrays.copyOfRange(body, start, body[end - 1] == '\r' ? end - 1 : end);
        if (!parts.event(line, start, raw)) {
          return;
        }
      }

      start = end + 1;
    }
  }

  @Override
  public Row read(byte[] raw) throws BadRow {
    String line;
    try {
      line = UTF_8.newDecoder().decode(ByteBuffer.wrap(raw)).toString();
    } catch (CharacterCodingException e) {
      throw new BadRow("it is not UTF-8");
    }

    try (JsonParser parser = JSON.createParser(line.toCharArray())) {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        throw new BadRow("it is not a JSON object; send one object a line, and no array");
      }

      Row row = new Row();
      while (parser.nextToken() == JsonToken.FIELD_NAME) {
        readField(parser, line, row);
      }

      if (parser.nextToken() != null) {
        throw new BadRow("it goes on after its object; send one object a line");
      }

      return row;
    } catch (StreamConstraintsException e) {
      throw new BadRow("it is nested more than " + Limits.NESTING + " deep");
    } catch (JsonEOFException e) {
      throw new BadRow("it ends inside its object; send each object on one line");
    } catch (JsonProcessingException e) {
      throw new BadRow(
          e.getLocation() == null
              ? "it is not valid JSON"
              : "it is not valid JSON near column " + e.getLocation().getColumnNr());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean isUtf16(byte[] body) {
    if (body.length < 2) {
      return false;
    }

    char first = ByteBuffer.wrap(body).getChar();
    return first == 0xFEFF || first == 0xFFFE || body[0] == 0 || body[1] == 0;
  }

  private static void readField(JsonParser parser, String line, Row row)
      throws IOException, BadRow {
    String name = parser.currentName();
    JsonToken value = parser.nextToken();
    if (value == JsonToken.START_OBJECT && name.equals("extra")) {
      while (parser.nextToken() == JsonToken.FIELD_NAME) {
        String key = parser.currentName();
        if (parser.nextToken() != JsonToken.VALUE_NULL) {
          row.putExtra(key, text(parser, line));
        }
      }
    } else if (value.isStructStart() && Translator.isSendersColumn(name)) {
      throw new BadRow(name + " is an object or an array, not text or a number");
    } else if (value != JsonToken.VALUE_NULL) {
      row.put(name, text(parser, line));
    }
  }

  /** A scalar's text, or an object or array just as the line spells it. */
  private static String text(JsonParser parser, String line) throws IOException {
    if (!parser.currentToken().isStructStart()) {
      return parser.getText();
    }

    int start = (int) parser.currentTokenLocation().getCharOffset();
    parser.skipChildren();
    return line.substring(start, (int) parser.currentLocation().getCharOffset());
  }
}
