/** The entry point of the jar that {@code flink run} submits. */
@NullMarked
package io.tapelake.jobjar;

import org.jspecify.annotations.NullMarked;
