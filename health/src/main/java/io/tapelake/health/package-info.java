/** Lag, freshness and errors, as rows and as Prometheus metrics. */
@NullMarked
package io.tapelake.health;

import org.jspecify.annotations.NullMarked;
