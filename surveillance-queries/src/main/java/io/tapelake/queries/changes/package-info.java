/** What a table gained and lost between two commits, and the cursors of those who follow it. */
@NullMarked
package io.tapelake.queries.changes;

import org.jspecify.annotations.NullMarked;
