/** A day's orders in the shapes of RTS 24 and CAT. */
@NullMarked
package io.tapelake.queries.export;

import org.jspecify.annotations.NullMarked;
