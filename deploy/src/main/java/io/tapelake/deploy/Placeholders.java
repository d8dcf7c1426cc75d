package io.tapelake.deploy;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Fills in a setting's {@code ${env:NAME}} and {@code ${file:PATH}}, so that secrets can stay out
 * of the settings. What is filled in is not looked at again.
 *
 * @param folder where relative paths start
 */
record Placeholders(Function<String, @Nullable String> environment, Path folder) {
  private static final Pattern PLACEHOLDER = Pattern.compile("\\$(\\$?)\\{(env|file):([^}]*)}");
  private static final int MAX_FILE_BYTES = 1 << 20;

  /** Its message is a cause, and never holds a secret. */
  static final class Unfilled extends RuntimeException {
    Unfilled(String cause) {
      super(cause);
    }
  }

  String fill(String value) {
    return PLACEHOLDER.matcher(value).replaceAll(match -> Matcher.quoteReplacement(text(match)));
  }

  private String text(MatchResult match) {
    if (!match.group(1).isEmpty()) {
      return match.group().substring(1);
    }

    String name = match.group(3);
    boolean isVariable = match.group(2).equals("env");
    String text = isVariable ? environment.apply(name) : content(name);
    // An empty value would mean the default, or no password at all.
    if (text == null || text.isEmpty()) {
      String subject = isVariable ? "the environment variable " + name : folder.resolve(name) + "";
      throw new Unfilled(subject + (text == null ? " is not set" : " is empty"));
    }

    return text;
  }

  private String content(String name) {
    Path file;
    try {
      file = folder.resolve(name);
    } catch (InvalidPathException e) {
      throw new Unfilled("what follows file: is not a path");
    }

    try (InputStream stream = Files.newInputStream(file)) {
      byte[] bytes = stream.readNBytes(MAX_FILE_BYTES + 1);
      if (bytes.length > MAX_FILE_BYTES) {
        throw new Unfilled(file + " is larger than 1 MiB");
      }

      String text = StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
      return text.replaceFirst("^\uFEFF", "").replaceFirst("\\r?\\n\\z", "");
    } catch (NoSuchFileException e) {
      throw new Unfilled(file + " does not exist");
    } catch (AccessDeniedException e) {
      throw new Unfilled(file + " may not be read");
    } catch (CharacterCodingException e) {
      throw new Unfilled(file + " is not UTF-8 text");
    } catch (IOException e) {
      throw new Unfilled(file + " cannot be read (" + e.getMessage() + ")");
    }
  }
}
