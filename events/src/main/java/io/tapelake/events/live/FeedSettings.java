package io.tapelake.events.live;

import io.tapelake.events.TapelakeException;
import java.net.InetSocketAddress;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The keys {@code feed.NAME.*} of one feed. Errors never quote a value, which may be a secret. */
public final class FeedSettings {
  private static final Pattern ADDRESS = Pattern.compile("(?:\\[?(.+?)]?:)?([0-9]{1,5})");
  private static final String LOOPBACK = "127.0.0.1";

  private final String name;
  private final Map<String, String> values;
  private final Path file;
  private final Set<String> asked = new TreeSet<>();

  /**
   * Takes the keys without their prefix.
   *
   * @param file where they are set; relative paths start from its folder
   */
  public FeedSettings(String name, Map<String, String> values, Path file) {
    this.name = name;
    this.values = new TreeMap<>(values);
    this.file = file;
  }

  public String name() {
    return name;
  }

  public Optional<String> optional(String key) {
    asked.add(key);
    return Optional.ofNullable(values.get(key)).filter(value -> !value.isEmpty());
  }

  public String text(String key) {
    return optional(key).orElseThrow(() -> bad(key, "it must be set"));
  }

  /** The keys that start with a prefix, less the prefix. */
  public Map<String, String> under(String prefix) {
    Map<String, String> found = new TreeMap<>();
    for (String key : values.keySet()) {
      if (key.startsWith(prefix)) {
        optional(key).ifPresent(value -> found.put(key.substring(prefix.length()), value));
      }
    }

    return found;
  }

  public long number(String key, long fallback, long least, long most) {
    String text = optional(key).orElse(Long.toString(fallback));
    if (!text.matches("[0-9]{1,18}")
        || Long.parseLong(text) < least
        || Long.parseLong(text) > most) {
      throw bad(key, "it is not a whole number from " + least + " to " + most);
    }

    return Long.parseLong(text);
  }

  /** The key {@code venue}, as a MIC. */
  public Optional<String> venue() {
    Optional<String> venue = optional("venue").map(text -> text.toUpperCase(Locale.ROOT));
    if (venue.isPresent() && !venue.get().matches("[A-Z0-9]{4}")) {
      throw bad("venue", "it is not a MIC, which is like XNAS");
    }

    return venue;
  }

  public Path path(String key) {
    try {
      return file.resolveSibling(text(key));
    } catch (InvalidPathException e) {
      throw bad(key, "it is not a path");
    }
  }

  /** Reads {@code HOST:PORT}, or a port alone for loopback. The host is not looked up. */
  public InetSocketAddress address(String key) {
    Matcher address = ADDRESS.matcher(text(key));
    if (!address.matches() || Integer.parseInt(address.group(2)) > 0xFFFF) {
      throw bad(key, "it is not a port, or an address such as 10.0.0.1:9000");
    }

    String host = address.group(1) == null ? LOOPBACK : address.group(1);
    return InetSocketAddress.createUnresolved(host, Integer.parseInt(address.group(2)));
  }

  /** Refuses a key that nobody has asked for, which is most likely misspelt. */
  public void requireAllUsed() {
    for (String key : values.keySet()) {
      if (!asked.contains(key)) {
        throw bad(key, "this type of feed has only the keys " + String.join(", ", asked));
      }
    }
  }

  public TapelakeException bad(String key, String cause) {
    return new TapelakeException(
        "Cannot use feed." + name + "." + key + " in " + file + ": " + cause + ".");
  }
}
