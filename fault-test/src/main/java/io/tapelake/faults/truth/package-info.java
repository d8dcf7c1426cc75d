/**
 * Makes up input, knows which rows it must give, and compares the tables with them.
 *
 * <p>It uses nothing else of Tapelake, so that a fault there cannot hide itself here.
 */
@NullMarked
package io.tapelake.faults.truth;

import org.jspecify.annotations.NullMarked;
