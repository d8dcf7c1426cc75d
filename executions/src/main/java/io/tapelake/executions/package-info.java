/** Fills as they now stand, derived from committed orders. */
@NullMarked
package io.tapelake.executions;

import org.jspecify.annotations.NullMarked;
