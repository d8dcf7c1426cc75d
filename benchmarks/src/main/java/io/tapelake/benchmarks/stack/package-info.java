/** Benchmarks of the whole local stack, as `tapelake up` starts it. */
@NullMarked
package io.tapelake.benchmarks.stack;

import org.jspecify.annotations.NullMarked;
