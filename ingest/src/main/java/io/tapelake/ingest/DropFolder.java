package io.tapelake.ingest;

import io.tapelake.events.DecodeOptions;
import io.tapelake.events.FeedException;
import io.tapelake.events.TapelakeException;
import io.tapelake.events.channels.Counts;
import io.tapelake.events.live.FeedSettings;
import io.tapelake.events.live.Gateway;
import io.tapelake.events.live.LiveFeed;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * Loads the files in a folder as they appear or grow, and leaves them where they are. It polls,
 * since network file systems send no notices, and keeps no record, since channels do that.
 */
final class DropFolder implements LiveFeed {
  private static final Pattern UNFINISHED =
      Pattern.compile("(?i)[.~].*|.*\\.(tmp|part|partial|filepart|crdownload)");

  // A log that is written to all day never settles.
  private static final int MOST_LOOKS_UNSETTLED = 30;

  private record Version(long size, FileTime modified, @Nullable Object identity) {
    boolean growsTo(Version later) {
      return identity != null && identity.equals(later.identity()) && later.size() >= size;
    }
  }

  private final Path folder;
  private final PathMatcher pattern;
  private final long pollSeconds;
  private final DecodeOptions options;
  private final BiFunction<FeedFile, LoadListener, Outcome> loader;
  private final Map<Path, Version> loaded = new HashMap<>();
  private final Map<Path, Integer> looksUnsettled = new HashMap<>();
  private Map<Path, Version> lastSeen = Map.of();

  DropFolder(FeedSettings settings, BiFunction<FeedFile, LoadListener, Outcome> loader) {
    this.folder = settings.path("path");
    this.pollSeconds = settings.number("poll-seconds", 2, 1, 86_400);
    this.loader = loader;
    this.options =
        DecodeOptions.of("")
            .withVenue(settings.venue().orElse(null))
            .withProtocol(settings.optional("protocol").orElse(null));
    if (options.protocol() != null && !FeedFile.protocols().contains(options.protocol())) {
      throw settings.bad("protocol", "it is not one of " + FeedFile.protocols());
    }

    try {
      this.pattern =
          folder.getFileSystem().getPathMatcher("glob:" + settings.optional("pattern").orElse("*"));
    } catch (PatternSyntaxException e) {
      throw settings.bad("pattern", "it is not a pattern such as *.log");
    }
  }

  @Override
  public void run(Gateway gateway) throws IOException, InterruptedException {
    if (!Files.isDirectory(folder)) {
      throw new TapelakeException("Cannot watch " + folder + ": there is no such folder.");
    }

    gateway.ready("watches " + folder);
    while (true) {
      look(gateway);
      Thread.sleep(pollSeconds * 1000);
    }
  }

  /** Loads, oldest first, each file that is new or changed and the same as at the last look. */
  void look(Gateway gateway) throws IOException {
    Map<Path, Version> seen = list();
    Map<Path, Version> before = lastSeen;
    this.lastSeen = seen;
    warnOfUnread(before, seen, gateway);
    loaded.keySet().retainAll(seen.keySet());
    looksUnsettled.keySet().retainAll(seen.keySet());
    List<Map.Entry<Path, Version>> changed =
        seen.entrySet().stream()
            .filter(file -> !file.getValue().equals(loaded.get(file.getKey())))
            .sorted(
                Map.Entry.<Path, Version>comparingByValue(Comparator.comparing(Version::modified))
                    .thenComparing(Map.Entry.comparingByKey()))
            .toList();
    for (Map.Entry<Path, Version> file : changed) {
      Path path = file.getKey();
      if (file.getValue().equals(before.get(path))
          || looksUnsettled.merge(path, 1, Integer::sum) > MOST_LOOKS_UNSETTLED) {
        load(path, gateway);
        loaded.put(path, file.getValue());
        looksUnsettled.remove(path);
      }
    }
  }

  private void load(Path path, Gateway gateway) {
    DecodeOptions named =
        DecodeOptions.of(String.valueOf(path.getFileName()))
            .withVenue(options.venue())
            .withProtocol(options.protocol());
    LoadListener warnings =
        new LoadListener() {
          @Override
          public void warn(String warning) {
            gateway.say(path + ": " + warning);
          }
        };
    try {
      report(path, loader.apply(new FeedFile(path, named), warnings), gateway);
    } catch (TapelakeException e) {
      // Only the file's own fault waits for it to change. After any other, the feed starts again.
      if (!(e.getCause() instanceof FeedException)) {
        throw e;
      }

      gateway.say(String.valueOf(e.getMessage()));
    }
  }

  private static void report(Path path, Outcome outcome, Gateway gateway) {
    Counts counts = outcome.counts();
    if (counts.read() > counts.alreadyLoaded()) {
      gateway.say(
          "%s: Read %d messages: %d stored, %d flagged, %d unreadable, %d already loaded."
              .formatted(
                  path,
                  counts.read(),
                  counts.stored(),
                  counts.flagged(),
                  counts.unreadable(),
                  counts.alreadyLoaded()));
    }

    outcome.reasons().forEach(reason -> gateway.say(path + ": " + reason));
    if (outcome.failure() != null) {
      gateway.say(outcome.failure());
    }
  }

  private void warnOfUnread(Map<Path, Version> before, Map<Path, Version> seen, Gateway gateway) {
    before.forEach(
        (path, old) -> {
          if (!old.equals(loaded.get(path))
              && seen.values().stream().noneMatch(old::growsTo)
              && !replacedWhole(old, seen.get(path))) {
            gateway.say(
                path
                    + ": It was moved away or cut short before all of it was read. Load its copy.");
          }
        });
  }

  // Copying tools write a longer file under another name, and rename it over the old one.
  private static boolean replacedWhole(Version old, @Nullable Version now) {
    return now != null && now.size() >= old.size();
  }

  /** The files that match, and those that did until they were renamed, as rotated logs are. */
  private Map<Path, Version> list() throws IOException {
    Map<Object, Version> known = new HashMap<>();
    for (Version version : lastSeen.values()) {
      if (version.identity() != null) {
        known.put(version.identity(), version);
      }
    }

    Map<Path, Version> files = new HashMap<>();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
      for (Path path : entries) {
        try {
          BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
          Version version = new Version(file.size(), file.lastModifiedTime(), file.fileKey());
          Version old = known.get(version.identity());
          if (file.isRegularFile()
              && file.size() > 0
              && (matches(path) || (old != null && old.growsTo(version)))) {
            files.put(path, version);
          }
        } catch (NoSuchFileException e) {
          // It was moved away during the listing.
        }
      }
    }

    return files;
  }

  private boolean matches(Path path) {
    Path name = Objects.requireNonNull(path.getFileName());
    return pattern.matches(name) && !UNFINISHED.matcher(name.toString()).matches();
  }
}
