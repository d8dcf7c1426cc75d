/** Side-by-side measurements against peers. Nothing here is an API. */
@NullMarked
package io.tapelake.benchmarks;

import org.jspecify.annotations.NullMarked;
