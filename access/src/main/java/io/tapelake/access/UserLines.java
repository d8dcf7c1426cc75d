package io.tapelake.access;

import io.tapelake.events.TapelakeException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.yaml.snakeyaml.DumperOptions.FlowStyle;
import org.yaml.snakeyaml.nodes.CollectionNode;
import org.yaml.snakeyaml.nodes.Node;

/** Adds and removes a user in a policy file's text, and keeps its comments and layout. */
public final class UserLines {
  private static final Pattern AFTER_BREAK = Pattern.compile("(?<=\n)");

  private UserLines() {}

  /** The names must pass {@link Policy#isName}. */
  public static String with(String text, String source, String user, List<String> roles) {
    String entry = roles.stream().collect(Collectors.joining(", ", user + ": [", "]\n"));
    String whole = text.isEmpty() || text.endsWith("\n") ? text : text + "\n";
    Yaml users = users(whole, source);
    if (users.key() == null) {
      return whole + "users:\n  " + entry;
    }

    Node node = users.node();
    int indent =
        node == null || users.isAbsent()
            ? users.key().getStartMark().getColumn() + 2
            : node.getStartMark().getColumn();
    List<String> lines = lines(whole);
    lines.add(users.key().getStartMark().getLine() + 1, " ".repeat(indent) + entry);
    return String.join("", lines);
  }

  public static String without(String text, String source, String user) {
    Map<String, Yaml> users = users(text, source).entries();
    Yaml entry = users.get(user);
    if (entry == null) {
      return text;
    }

    int first = Objects.requireNonNull(entry.key()).getStartMark().getLine();
    Node roles = Objects.requireNonNull(entry.node());
    // A list of lines ends where the next thing starts, which is past the comments between.
    Node last =
        isFlow(roles)
            ? roles
            : Objects.requireNonNull(entry.items().get(entry.items().size() - 1).node());
    List<String> lines = lines(text);
    lines.subList(first, Math.max(first, last.getEndMark().getLine()) + 1).clear();
    return String.join("", lines);
  }

  private static Yaml users(String text, String source) {
    Yaml file = Yaml.parse(text, source);
    Yaml users = file.get("users");
    if ((file.node() != null && isFlow(file.node()))
        || (users.node() != null && isFlow(users.node()))) {
      throw new TapelakeException(
          "Cannot change the users in " + source + ": write them one to a line, without braces.");
    }

    return users;
  }

  private static boolean isFlow(Node node) {
    return node instanceof CollectionNode<?> many && many.getFlowStyle() == FlowStyle.FLOW;
  }

  private static List<String> lines(String text) {
    return new ArrayList<>(AFTER_BREAK.splitAsStream(text).toList());
  }
}
