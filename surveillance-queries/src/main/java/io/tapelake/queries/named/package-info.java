/** Investigations that are SQL files with parameters, and their runs for closed days. */
@NullMarked
package io.tapelake.queries.named;

import org.jspecify.annotations.NullMarked;
