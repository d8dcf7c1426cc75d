package io.tapelake.compaction;

import java.time.LocalDate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A piece of maintenance that is due. It may be killed at any point, and is then due again.
 *
 * @param name the kind of work, in lower case, such as {@code pack}
 * @param subject the table, or whatever else it works on
 * @param day null unless it is about one day
 * @param plan what it would do, as a phrase
 * @param work does it, and says in a phrase what was done
 */
public record Task(
    String name, String subject, @Nullable LocalDate day, String plan, Supplier<String> work) {}
