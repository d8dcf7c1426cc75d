package io.tapelake.fix;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.util.Locale;

/** Writes messages with right lengths and checksums. A bar is SOH, and a tilde a real bar. */
final class Wire {
  static final String SOH = "\u0001";
  static final String ORDER = "11=A|55=IBM|54=1|38=100|40=2|44=10.5|";
  static final String FILL = "11=A|37=V|17=X|150=F|39=1|55=IBM|54=1|32=40|31=10.25|14=40|151=60|";
  static final String MONDAY = "20240304-14:30:00";

  private Wire() {}

  static String message(String version, String body, Charset charset) {
    String fields = body.replace("|", SOH).replace('~', '|');
    String head = "8=" + version + SOH + "9=" + fields.getBytes(charset).length + SOH + fields;
    int sum = 0;
    for (byte character : head.getBytes(charset)) {
      sum += character & 0xFF;
    }

    return head + String.format(Locale.ROOT, "10=%03d", sum % 256) + SOH + "\n";
  }

  static String message(String body) {
    return message("FIX.4.4", body, UTF_8);
  }

  static String request(String type, String time, String fields) {
    return message("35=" + type + "|49=FIRM|56=BROKER|34=7|52=" + time + "|" + fields);
  }

  static String request(String type, String fields) {
    return request(type, MONDAY, fields);
  }

  static String report(String type, String time, String fields) {
    return message("35=" + type + "|49=BROKER|56=FIRM|34=9|52=" + time + "|" + fields);
  }

  static String report(String fields) {
    return report("8", MONDAY, fields);
  }

  static String bars(String log) {
    return log.replace(SOH, "|");
  }
}
