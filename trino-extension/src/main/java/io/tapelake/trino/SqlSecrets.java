package io.tapelake.trino;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Takes passwords out of SQL. It changes only what is inside quotes or a comment, so that nobody
 * can use it to hide the rest of their statement.
 */
final class SqlSecrets {
  private static final String HIDDEN = "***";
  private static final int LOOK_BACK = 100;
  private static final String WORD =
      "(?:passw(?:or)?d|secret|credential|(?:access|refresh|session)[-_]?token|(?:api|access)[-_]?key)"
          + "[\\w.-]{0,40}";
  private static final String TAKES = WORD + "\"?\\s{0,9}(?:=>?\\s{0,9})?";
  private static final Pattern QUOTED =
      Pattern.compile("(?s)'[^']*+(?:''[^']*+)*+'?|\"[^\"]*+\"?|--[^\\r\\n]*+|/\\*.*?(?:\\*/|\\z)");
  private static final Pattern INTRODUCES = Pattern.compile("(?i)" + TAKES + "\\z");
  private static final Pattern AS_PARAMETER = Pattern.compile("(?i)" + TAKES + "\\?");
  private static final Pattern IMMEDIATE = Pattern.compile("(?i)\\s*EXECUTE\\s+IMMEDIATE\\b");
  private static final Pattern NESTED = Pattern.compile("(?i)(" + TAKES + "'')[^']{1,200}''");
  private static final Pattern ASSIGNED = Pattern.compile("(?i)(" + WORD + "=)[^\\s&;'\"*?]+");
  private static final Pattern IN_ADDRESS =
      Pattern.compile("(://[^/\\s:@]{0,200}:)[^/\\s'\"]{1,500}@");

  private SqlSecrets() {}

  static String hide(String sql) {
    // There the first string is the statement, and the rest are its parameters.
    boolean passesOne = IMMEDIATE.matcher(sql).lookingAt() && AS_PARAMETER.matcher(sql).find();
    return hide(sql, passesOne ? 1 : Integer.MAX_VALUE);
  }

  /** For {@code EXECUTE name USING ...}, which loses its strings if one of them is a password. */
  static String hideParameters(String execute, String prepared) {
    return hide(execute, AS_PARAMETER.matcher(prepared).find() ? 0 : Integer.MAX_VALUE);
  }

  /** For a message, or for what a string holds. */
  static String hideInText(String text) {
    String rest = NESTED.matcher(text).replaceAll("$1" + HIDDEN + "''");
    rest = ASSIGNED.matcher(rest).replaceAll("$1" + HIDDEN);
    return IN_ADDRESS.matcher(rest).replaceAll("$1" + HIDDEN + "@");
  }

  private static String hide(String sql, int harmlessStrings) {
    StringBuilder kept = new StringBuilder();
    Matcher quoted = QUOTED.matcher(sql);
    int done = 0;
    int codeStart = 0;
    int strings = 0;
    while (quoted.find()) {
      String text = quoted.group();
      String code = sql.substring(Math.max(codeStart, quoted.start() - LOOK_BACK), quoted.start());
      boolean isSecret =
          text.charAt(0) == '\''
              && (++strings > harmlessStrings || INTRODUCES.matcher(code).find());
      kept.append(sql, done, quoted.start())
          .append(isSecret ? "'" + HIDDEN + "'" : hideInText(text));
      done = quoted.end();
      codeStart = text.charAt(0) == '"' ? codeStart : done;
    }

    return kept.append(sql, done, sql.length()).toString();
  }
}
