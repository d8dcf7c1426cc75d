package io.tapelake.alerting;

import io.tapelake.detection.Thresholds;
import io.tapelake.events.TapelakeException;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;

/** Checked thresholds, as the text that jobs are given. Immutable. */
public final class Rules {
  private final String text;

  private Rules(String text, String origin) {
    Thresholds.parse(text, origin);
    this.text = text;
  }

  /** Those of a file, or the defaults if there is none. */
  public static Rules in(Path file) {
    return new Rules(Files.exists(file) ? read(file) : "", file.toString());
  }

  /** These, with the keys of a file in place of their own. */
  public Rules with(Path file) {
    return with(parse(read(file), file.toString()), file.toString());
  }

  /**
   * These, with some keys changed.
   *
   * @param origin where the changes came from, for messages
   */
  public Rules with(Map<?, ?> changes, String origin) {
    Properties all = parse(text, origin);
    all.putAll(changes);
    StringWriter merged = new StringWriter();
    try {
      all.store(merged, null);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }

    return new Rules(merged.toString(), origin);
  }

  public String text() {
    return text;
  }

  private static String read(Path file) {
    try {
      byte[] bytes = Files.readAllBytes(file);
      boolean isWide = bytes.length > 1 && (bytes[0] & bytes[1] & 0xFE) == 0xFE;
      String text = new String(bytes, isWide ? StandardCharsets.UTF_16 : StandardCharsets.UTF_8);
      return text.startsWith("\uFEFF") ? text.substring(1) : text;
    } catch (IOException e) {
      String cause = e instanceof NoSuchFileException ? "there is no such file" : e.toString();
      throw new TapelakeException("Cannot read thresholds from " + file + ": " + cause + ".", e);
    }
  }

  private static Properties parse(String text, String origin) {
    Properties properties = new Properties();
    try {
      properties.load(new StringReader(text));
    } catch (IOException | IllegalArgumentException e) {
      throw new TapelakeException(
          "Cannot read thresholds from " + origin + ": " + e.getMessage(), e);
    }

    return properties;
  }
}
