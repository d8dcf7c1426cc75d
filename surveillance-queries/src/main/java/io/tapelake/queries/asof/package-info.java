/** The lake as it was at a past commit. Start from {@link io.tapelake.queries.asof.AsOf}. */
@NullMarked
package io.tapelake.queries.asof;

import org.jspecify.annotations.NullMarked;
