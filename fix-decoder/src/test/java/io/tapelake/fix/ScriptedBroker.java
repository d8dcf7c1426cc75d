package io.tapelake.fix;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;

/** A counterparty that sends exactly the bytes that a test gives it. */
final class ScriptedBroker implements AutoCloseable {
  static final String RESENT = "43=Y|122=" + Wire.MONDAY + "|";

  final StringBuilder log = new StringBuilder();

  private final Socket socket;

  ScriptedBroker(int port) throws IOException {
    this.socket = new Socket(InetAddress.getLoopbackAddress(), port);
    socket.setSoTimeout((int) RunningFeed.PATIENCE.toMillis());
  }

  static String message(String type, int sequence, String fields) {
    String time = fields.startsWith(RESENT) ? "20240304-14:35:00" : Wire.MONDAY;
    String header = "35=" + type + "|49=BROKER|56=FIRM|34=" + sequence + "|52=" + time + "|";
    return Wire.message(header + fields).replace("\n", "");
  }

  void write(String bytes) throws IOException {
    log.append(bytes).append('\n');
    socket.getOutputStream().write(bytes.getBytes(ISO_8859_1));
  }

  void send(String type, int sequence, String fields) throws IOException {
    write(message(type, sequence, fields));
  }

  void logOn(int sequence, String fields) throws IOException {
    send("A", sequence, "98=0|108=300|" + fields);
    expect("A");
  }

  void logOut(int sequence) throws IOException {
    send("5", sequence, "");
    expect("5");
    assertThat(next()).isEmpty();
  }

  String expect(String type) throws IOException {
    String message = next();
    assertThat(message).contains("|35=" + type + "|");
    return message;
  }

  /** The next message with bars for SOH, or nothing once the connection is closed. */
  String next() throws IOException {
    StringBuilder message = new StringBuilder();
    try {
      for (int read = socket.getInputStream().read();
          read >= 0;
          read = socket.getInputStream().read()) {
        message.append(read == Syntax.SOH ? '|' : (char) read);
        if (message.toString().matches(".*\\|10=...\\|")) {
          break;
        }
      }
    } catch (SocketException reset) {
      return "";
    }

    return message.toString();
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
