package io.tapelake.access;

import io.tapelake.events.TapelakeException;
import java.io.StringReader;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/**
 * A part of a YAML file that knows its line. Every scalar is text, so a desk may be called NO or
 * 007, and no object is ever made from a tag.
 *
 * @param key what it is the value of, if anything
 * @param node null if it was left out
 */
record Yaml(String source, @Nullable Node key, @Nullable Node node) {
  static final int MAX_CHARACTERS = 1 << 20;

  static Yaml parse(String text, String source) {
    LoaderOptions options = new LoaderOptions();
    options.setCodePointLimit(MAX_CHARACTERS);
    options.setNestingDepthLimit(10);
    try {
      return new Yaml(
          source, null, new org.yaml.snakeyaml.Yaml(options).compose(new StringReader(text)));
    } catch (MarkedYAMLException e) {
      String context = e.getContext() == null ? "" : e.getContext() + ", ";
      throw error(source, e.getProblemMark(), "it is not YAML: " + context + e.getProblem() + ".");
    } catch (YAMLException e) {
      throw error(source, null, e.getMessage());
    }
  }

  /** How a constant is written in a file. */
  static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  boolean isAbsent() {
    return node == null
        || (node instanceof ScalarNode scalar && scalar.isPlain() && scalar.getValue().isEmpty());
  }

  /** Whether it is this word, and not a list that holds it. */
  boolean is(String word) {
    return node instanceof ScalarNode scalar && scalar.getValue().equals(word);
  }

  /** The key, as a part that can be blamed. */
  Yaml name() {
    return new Yaml(source, null, key);
  }

  String text() {
    if (node instanceof ScalarNode scalar && !scalar.getValue().isEmpty()) {
      return scalar.getValue();
    }

    throw bad("write one word or name here.");
  }

  /** One value stands for a list of one. */
  List<Yaml> items() {
    if (node instanceof SequenceNode list) {
      return list.getValue().stream().map(item -> new Yaml(source, null, item)).toList();
    }

    return isAbsent() ? List.of() : List.of(this);
  }

  Map<String, Yaml> entries() {
    Map<String, Yaml> entries = new LinkedHashMap<>();
    if (node instanceof MappingNode mapping) {
      for (NodeTuple pair : mapping.getValue()) {
        Yaml value = new Yaml(source, pair.getKeyNode(), pair.getValueNode());
        if (entries.put(value.name().text(), value) != null) {
          throw value.name().bad(value.name().quoted() + " is given twice.");
        }
      }
    } else if (!isAbsent()) {
      throw bad("write lines of the form `name: value` here.");
    }

    return entries;
  }

  Yaml get(String name) {
    return entries().getOrDefault(name, new Yaml(source, key, null));
  }

  Yaml withOnly(Collection<String> keys) {
    entries().values().forEach(value -> value.name().oneOf("key", keys));
    return this;
  }

  <E extends Enum<E>> E constant(String noun, E[] constants) {
    List<String> words = Arrays.stream(constants).map(Yaml::word).toList();
    return constants[words.indexOf(oneOf(noun, words))];
  }

  String oneOf(String noun, Collection<String> known) {
    String text = text();
    if (known.contains(text)) {
      return text;
    }

    String choices = known.isEmpty() ? "" : " Use one of " + String.join(", ", known) + ".";
    throw bad("there is no " + noun + " " + quoted() + "." + guess(known).orElse(choices));
  }

  /** A question, with a space before it, if the text is nearly one of these. */
  Optional<String> guess(Collection<String> known) {
    String lower = text().substring(0, Math.min(text().length(), 200)).toLowerCase(Locale.ROOT);
    return known.stream()
        .min(Comparator.comparingInt(word -> edits(lower, word)))
        .filter(word -> edits(lower, word) <= Math.max(2, lower.length() / 3))
        .map(word -> " Did you mean " + word + "?");
  }

  String quoted() {
    String text = text();
    return "'" + (text.length() > 60 ? text.substring(0, 60) + "..." : text) + "'";
  }

  TapelakeException bad(String sentence) {
    Node place = node == null ? key : node;
    return error(source, place == null ? null : place.getStartMark(), sentence);
  }

  private static TapelakeException error(
      String source, @Nullable Mark mark, @Nullable String sentence) {
    String line = mark == null ? "" : ", line " + (mark.getLine() + 1);
    return new TapelakeException("Cannot use " + source + line + ": " + sentence);
  }

  private static int edits(String from, String to) {
    int[] costs = IntStream.rangeClosed(0, to.length()).toArray();
    for (int i = 0; i < from.length(); i++) {
      int[] above = costs.clone();
      costs[0]++;
      for (int j = 1; j < costs.length; j++) {
        int swap = above[j - 1] + (from.charAt(i) == to.charAt(j - 1) ? 0 : 1);
        costs[j] = Math.min(swap, Math.min(above[j], costs[j - 1]) + 1);
      }
    }

    return costs[to.length()];
  }
}
