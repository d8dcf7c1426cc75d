/** Order books at any past instant, replayed from {@code market_data} without Trino. */
@NullMarked
package io.tapelake.queries.book;

import org.jspecify.annotations.NullMarked;
