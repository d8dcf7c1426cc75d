/** Order-book look-ups beside the equivalent Trino query. */
@NullMarked
package io.tapelake.benchmarks.book;

import org.jspecify.annotations.NullMarked;
