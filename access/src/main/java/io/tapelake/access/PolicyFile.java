package io.tapelake.access;

import io.tapelake.events.TapelakeException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A policy file that may change at any time. Any thread may use it. */
public final class PolicyFile {
  private final Path file;
  private final Path lastGood;
  private final Set<String> reserved;
  private String stamp = "";
  private @Nullable Policy current;

  /**
   * Reads nothing yet.
   *
   * @param lastGood a copy of the policy that was last applied, which need not exist
   */
  public PolicyFile(Path file, Path lastGood, Set<String> reserved) {
    this.file = file;
    this.lastGood = lastGood;
    this.reserved = Set.copyOf(reserved);
  }

  /** Text that changes whenever a file does. */
  public static String stamp(Path file) {
    try {
      BasicFileAttributes now = Files.readAttributes(file, BasicFileAttributes.class);
      return now.fileKey() + " " + now.size() + " " + now.lastModifiedTime();
    } catch (IOException e) {
      return e.getClass().getName();
    }
  }

  /**
   * The policy in force, at the cost of a look at the file's time. It never fails: while the file
   * is bad, the last good policy stands.
   */
  public synchronized Policy current() {
    String now = stamp(file);
    if (current == null || !now.equals(stamp)) {
      this.stamp = now;
      try {
        this.current = read();
      } catch (TapelakeException e) {
        this.current = current == null ? applied() : current;
      }
    }

    return current;
  }

  /**
   * What the file says now. A missing file admits only the owner.
   *
   * @throws TapelakeException if it is bad
   */
  public Policy read() {
    return read(file);
  }

  /** Reads a draft that is meant to take the file's place. */
  public Policy read(Path draft) {
    try {
      if (Files.size(draft) > Yaml.MAX_CHARACTERS) {
        throw new TapelakeException("Cannot use " + draft + ": it is larger than 1 MiB.");
      }

      String text = Files.readString(draft).replaceFirst("^\uFEFF", "");
      return Policy.parse(text, draft.toString(), reserved);
    } catch (NoSuchFileException e) {
      return Policy.ownerOnly();
    } catch (CharacterCodingException e) {
      throw new TapelakeException("Cannot use " + draft + ": it is not UTF-8 text.", e);
    } catch (IOException e) {
      throw new TapelakeException("Cannot read " + draft + ": " + e + ".", e);
    }
  }

  /** The policy that was last applied. If the file has never been good, it grants nothing. */
  public Policy applied() {
    try {
      if (Files.exists(lastGood)) {
        return read(lastGood);
      }
    } catch (TapelakeException e) {
      // As if there were none.
    }

    // The file may have been meant to take from the engines what they have by default.
    return Policy.parse("engines: {trino: {read: all}, reader: {read: none}}\n", "", Set.of());
  }
}
