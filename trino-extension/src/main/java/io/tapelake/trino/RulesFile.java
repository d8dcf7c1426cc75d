package io.tapelake.trino;

import java.io.IOException;
import java.io.Reader;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Map;
import java.util.Properties;
import java.util.function.Supplier;

/** The rules as their file now has them. While it is missing or damaged, nobody gets in. */
final class RulesFile implements Supplier<Rules> {
  private static final String KEY = "tapelake.rules-file";

  private final Path file;
  private String stamp = "";
  private Rules rules = Rules.NONE;

  RulesFile(Map<String, String> config) {
    this.file = Path.of(TapelakePlugin.required(config, KEY));
  }

  @Override
  public synchronized Rules get() {
    try {
      BasicFileAttributes seen = Files.readAttributes(file, BasicFileAttributes.class);
      String now = seen.fileKey() + " " + seen.size() + " " + seen.lastModifiedTime();
      if (!now.equals(stamp)) {
        Properties lines = new Properties();
        try (Reader text = Files.newBufferedReader(file)) {
          lines.load(text);
        }

        this.rules = Rules.of(lines);
        this.stamp = now;
      }
    } catch (IOException | IllegalArgumentException e) {
      if (!stamp.equals("bad")) {
        System.getLogger(RulesFile.class.getName())
            .log(Level.ERROR, "Cannot use " + file + ", so everyone is refused: " + e);
      }

      this.rules = Rules.NONE;
      this.stamp = "bad";
    }

    return rules;
  }
}
