/** The console's routes, with many alerts and a large day. */
@NullMarked
package io.tapelake.benchmarks.console;

import org.jspecify.annotations.NullMarked;
