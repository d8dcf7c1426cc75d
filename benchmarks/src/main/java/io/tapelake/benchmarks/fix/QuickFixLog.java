package io.tapelake.benchmarks.fix;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.tapelake.events.TapelakeException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import quickfix.ConfigError;
import quickfix.DataDictionary;
import quickfix.FieldNotFound;
import quickfix.InvalidMessage;
import quickfix.Message;
import quickfix.field.BodyLength;

/**
 * QuickFIX/J reading a FIX 4.4 log of one message a line. Lengths and checksums are checked. The
 * dictionary only finds the groups: messages are not validated against it.
 */
final class QuickFixLog {
  private static final int TRAILER_LENGTH = "10=000|".length();

  private final DataDictionary dictionary;

  interface Listener {
    void message(Message message, String line) throws FieldNotFound;
  }

  QuickFixLog() throws ConfigError {
    this.dictionary = new DataDictionary("FIX44.xml");
  }

  void read(InputStream log, Listener listener) throws IOException {
    BufferedReader lines = new BufferedReader(new InputStreamReader(log, ISO_8859_1), 1 << 16);
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      try {
        listener.message(parse(line), line);
      } catch (InvalidMessage | FieldNotFound e) {
        throw new TapelakeException("Cannot read the log with QuickFIX/J: " + e.getMessage(), e);
      }
    }
  }

  private Message parse(String line) throws InvalidMessage, FieldNotFound {
    Message message = new Message(line, dictionary, true);
    if (message.getException() != null) {
      throw new InvalidMessage(message.getException().getMessage());
    }

    // QuickFIX/J checks this only as it reads a socket, and bodyLength() would walk every field.
    int body = line.indexOf(1, line.indexOf(1) + 1) + 1;
    if (message.getHeader().getInt(BodyLength.FIELD) != line.length() - body - TRAILER_LENGTH) {
      throw new InvalidMessage("Wrong BodyLength in " + line);
    }

    return message;
  }
}
