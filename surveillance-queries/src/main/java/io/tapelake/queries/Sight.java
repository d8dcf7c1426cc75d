package io.tapelake.queries;

import io.tapelake.access.Person;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How much of the lake a result was made from. Trino does the hiding; this is for saying so.
 *
 * @param desks sorted, or null for all rows, those of no desk included
 * @param isMasked whether client identifiers are masked
 */
public record Sight(@Nullable List<String> desks, boolean isMasked) {
  public static final Sight ALL = new Sight(null, false);

  public static Sight of(Person person) {
    return new Sight(
        person.seesAllDesks() ? null : person.desks().stream().sorted().toList(),
        !person.seesClients());
  }

  public boolean isAll() {
    return equals(ALL);
  }

  public boolean has(@Nullable String desk) {
    return desks == null || (desk != null && desks.contains(desk));
  }

  /** Whether it has every row and value that another has. */
  public boolean covers(Sight other) {
    return (desks == null || (other.desks != null && desks.containsAll(other.desks)))
        && (!isMasked || other.isMasked);
  }

  /** A sentence for each thing that a result lacks. */
  public List<String> sentences() {
    String masked =
        "Masked: client identifiers are pseudonyms, and what could hold one is left out.";
    if (desks == null) {
      return isMasked ? List.of(masked) : List.of();
    }

    String names = (desks.size() == 1 ? "desk " : "desks ") + String.join(", ", desks);
    String partial =
        desks.isEmpty()
            ? "Partial: no desk's rows were read."
            : "Partial: only the rows of " + names + " were read.";
    return isMasked ? List.of(partial, masked) : List.of(partial);
  }
}
