package io.tapelake.queries;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A word, quoted name, text or sign of some SQL, and where it starts. */
public record SqlToken(String text, int start) {
  private static final Pattern TOKEN =
      Pattern.compile(
          "(--[^\\r\\n]*+|/\\*.*?\\*/)|(?:'[^']*+')++|(?:\"[^\"]*+\")++|\\w++|\\S", Pattern.DOTALL);

  /** Leaves out comments. */
  public static List<SqlToken> split(String sql) {
    List<SqlToken> tokens = new ArrayList<>();
    Matcher token = TOKEN.matcher(sql);
    while (token.find()) {
      if (token.group(1) == null) {
        tokens.add(new SqlToken(token.group(), token.start()));
      }
    }

    return tokens;
  }

  public int end() {
    return start + text.length();
  }

  public boolean is(String sign) {
    return text.equals(sign);
  }

  public boolean isWord(String word) {
    return text.equalsIgnoreCase(word);
  }

  /** As Trino takes it for a name: without quotes, and in lower case. */
  public String name() {
    boolean isQuoted = text.length() > 1 && text.startsWith("\"");
    return (isQuoted ? text.substring(1, text.length() - 1).replace("\"\"", "\"") : text)
        .toLowerCase(Locale.ROOT);
  }
}
