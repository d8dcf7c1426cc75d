/** Proves that what was received is what is stored. */
@NullMarked
package io.tapelake.reconciliation;

import org.jspecify.annotations.NullMarked;
