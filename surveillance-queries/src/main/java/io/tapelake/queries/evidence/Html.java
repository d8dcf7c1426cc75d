package io.tapelake.queries.evidence;

import java.util.List;
import java.util.Locale;

/** Builds markup. Templates are this package's own constants, and every value is escaped. */
final class Html {
  private final StringBuilder markup = new StringBuilder();

  /** Fills each {@code %s}. Only another {@link Html} goes in as it is. */
  Html add(String template, Object... values) {
    int from = 0;
    for (Object value : values) {
      int at = template.indexOf("%s", from);
      markup.append(template, from, at);
      if (value instanceof Html html) {
        markup.append(html.markup);
      } else if (value instanceof Double number) {
        markup.append(Math.round(number * 10) / 10.0);
      } else {
        escape(value.toString());
      }

      from = at + 2;
    }

    markup.append(template, from, template.length());
    return this;
  }

  /** A heading that starts with {@code #} is that of numbers. No rows give no table. */
  Html table(List<String> headings, List<? extends List<?>> rows) {
    if (rows.isEmpty()) {
      return this;
    }

    add("<table><tr>");
    headings.forEach(
        heading -> add("<th class='%s'>%s</th>", style(heading), heading.replace("#", "")));
    for (List<?> row : rows) {
      add("</tr>\n<tr>");
      for (int i = 0; i < row.size(); i++) {
        add("<td class='%s'>%s</td>", style(headings.get(i)), row.get(i));
      }
    }

    return add("</tr></table>\n");
  }

  @Override
  public String toString() {
    return markup.toString();
  }

  private static String style(String heading) {
    return heading.startsWith("#") ? "number" : "words";
  }

  private void escape(String text) {
    text.codePoints()
        .forEach(
            c -> {
              if ("&<>\"'".indexOf(c) >= 0) {
                markup.append("&#").append(c).append(';');
              } else if (c != '\n'
                  && (Character.isISOControl(c) || Character.getType(c) == Character.FORMAT)) {
                // These could hide or reorder what a reader sees.
                markup.append(String.format(Locale.ROOT, "\\u%04x", c));
              } else {
                markup.appendCodePoint(c);
              }
            });
  }
}
