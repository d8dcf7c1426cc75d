package io.tapelake.deploy;

import io.tapelake.events.TapelakeException;
import java.io.IOException;
import java.io.StringReader;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The keys that a home's files set. Every complaint names the file and the key. */
final class Values {
  private static final int MAX_FILE_BYTES = 1 << 20;
  private static final Pattern DURATION = Pattern.compile("([0-9]{1,9}) ?(ms|s|m|h|d)");
  private static final Pattern PERCENT = Pattern.compile("([0-9]{1,3}(\\.[0-9]{1,9})?) ?%");
  private static final Pattern SIZE = Pattern.compile("([0-9]{1,6}) ?([mMgG])[bB]?");

  private final Path mainFile;
  private final Map<String, Entry> entries = new TreeMap<>();

  private record Entry(Path file, String value) {}

  /** Reads both files, either of which may be missing. */
  Values(Path mainFile, Path secretsFile) {
    this.mainFile = mainFile;
    read(mainFile);
    read(secretsFile);
  }

  boolean has(String key) {
    return entries.containsKey(key);
  }

  String text(Key key) {
    Entry entry = entries.get(key.text());
    return entry == null ? key.fallback() : entry.value();
  }

  /** The keys that start with a prefix, less the prefix. */
  Map<String, String> under(String prefix) {
    Map<String, String> found = new TreeMap<>();
    entries.forEach(
        (key, entry) -> {
          if (key.startsWith(prefix)) {
            found.put(key.substring(prefix.length()), entry.value());
          }
        });
    return found;
  }

  int number(Key key, int least, int most) {
    String text = text(key);
    int number = text.matches("[0-9]{1,9}") ? Integer.parseInt(text) : -1;
    if (number < least || number > most) {
      throw bad(key, "'%s' is not a whole number from %d to %d".formatted(text, least, most));
    }

    return number;
  }

  /** A percentage, as a number from 0 to 1. */
  double share(Key key) {
    Matcher percent = PERCENT.matcher(text(key));
    if (!percent.matches() || Double.parseDouble(percent.group(1)) > 100) {
      throw bad(key, "'" + text(key) + "' is not a percentage from 0% to 100%");
    }
    return Double.parseDouble(percent.group(1)) / 100;
  }

  Duration duration(Key key, String least) {
    return duration(key.text(), text(key), least);
  }

  Duration duration(String key, String text, String least) {
    Duration duration = parseDuration(text);
    if (duration == null) {
      throw bad(key, "'" + text + "' is not a duration such as 500ms, 2s, 5m, 12h or 7d");
    }

    if (duration.compareTo(parseDuration(least)) < 0) {
      throw bad(key, "'" + text + "' is less than " + least);
    }

    return duration;
  }

  long megabytes(Key key, int least) {
    Matcher size = SIZE.matcher(text(key));
    if (!size.matches()) {
      throw bad(key, "'" + text(key) + "' is not a size such as 512m or 2g");
    }

    long megabytes = Long.parseLong(size.group(1)) << (size.group(2).matches("[gG]") ? 10 : 0);
    if (megabytes < least) {
      throw bad(key, "'" + text(key) + "' is less than " + least + "m");
    }

    return megabytes;
  }

  /** An HTTP address with no final slash. It is not quoted in errors, as it may hold a password. */
  URI address(String key) {
    Entry entry = entries.get(key);
    String advice = "it is not an address such as https://example.com:8443";
    try {
      URI uri = new URI(entry == null ? "" : entry.value().replaceFirst("/$", ""));
      if (uri.getHost() == null || !String.valueOf(uri.getScheme()).matches("https?")) {
        throw bad(key, advice);
      }

      if (uri.getUserInfo() != null || uri.getQuery() != null) {
        throw bad(key, "the address may hold no user, password or query");
      }

      return uri;
    } catch (URISyntaxException e) {
      throw bad(key, advice);
    }
  }

  TapelakeException bad(Key key, String cause) {
    return bad(key.text(), cause);
  }

  TapelakeException bad(String key, String cause) {
    Entry entry = entries.get(key);
    return refusal(key, entry == null ? mainFile : entry.file(), cause + ".");
  }

  private void read(Path file) {
    if (!Files.exists(file)) {
      return;
    }

    Properties reader =
        new Properties() {
          @Override
          public synchronized @Nullable Object put(Object key, Object value) {
            add(file, key.toString(), value.toString().strip());
            return null;
          }
        };
    try {
      if (Files.size(file) > MAX_FILE_BYTES) {
        throw new TapelakeException("Cannot read " + file + ": it is larger than 1 MiB.");
      }

      reader.load(new StringReader(Files.readString(file).replaceFirst("^\uFEFF", "")));
    } catch (CharacterCodingException e) {
      throw new TapelakeException("Cannot read " + file + ": it is not UTF-8 text.", e);
    } catch (IllegalArgumentException e) {
      throw new TapelakeException("Cannot read " + file + ": write a backslash as \\\\.", e);
    } catch (IOException e) {
      throw Disk.failure("read", file, e);
    }
  }

  private void add(Path file, String key, String value) {
    boolean isOwn = Key.named(key).isPresent();
    if (!isOwn
        && !Key.isForCommands(key)
        && Key.PREFIXES.stream().noneMatch(p -> key.startsWith(p) && !key.equals(p))) {
      // A line with no value may be a stray piece of a secret.
      boolean mayBeSecret = value.isEmpty() && !file.equals(mainFile);
      String guess = Spelling.nearestKey(key).map(k -> " Did you mean " + k + "?").orElse("");
      throw refusal(mayBeSecret ? "a line" : key, file, "there is no such key." + guess);
    }

    if (value.isEmpty() && isOwn) {
      return;
    }

    Entry earlier = entries.put(key, new Entry(file, filled(file, key, value)));
    if (earlier != null) {
      String where = earlier.file().equals(file) ? "twice" : "in " + earlier.file() + " too";
      throw refusal(key, file, "it is set " + where + ".");
    }
  }

  private static String filled(Path file, String key, String value) {
    try {
      return new Placeholders(System::getenv, file.resolveSibling("")).fill(value);
    } catch (Placeholders.Unfilled e) {
      throw refusal(key, file, e.getMessage() + ".");
    }
  }

  private static TapelakeException refusal(String key, Path file, String cause) {
    return new TapelakeException("Cannot use " + key + " in " + file + ": " + cause);
  }

  private static @Nullable Duration parseDuration(String text) {
    Matcher duration = DURATION.matcher(text);
    if (!duration.matches()) {
      return null;
    }

    long count = Long.parseLong(duration.group(1));
    return switch (duration.group(2)) {
      case "ms" -> Duration.ofMillis(count);
      case "s" -> Duration.ofSeconds(count);
      case "m" -> Duration.ofMinutes(count);
      case "h" -> Duration.ofHours(count);
      default -> Duration.ofDays(count);
    };
  }
}
