/** Queries of the lake through Trino. */
@NullMarked
package io.tapelake.queries;

import org.jspecify.annotations.NullMarked;
