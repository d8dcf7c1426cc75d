/** Runs the product's own processes on known events, and breaks them while they work. */
@NullMarked
package io.tapelake.faults;

import org.jspecify.annotations.NullMarked;
