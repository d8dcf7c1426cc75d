/** The tables {@code quotes}, {@code bars} and {@code tca}, and their refresh. */
@NullMarked
package io.tapelake.queries.derived;

import org.jspecify.annotations.NullMarked;
