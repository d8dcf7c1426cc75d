/** Flink jobs. Their operators only adapt the other modules. */
@NullMarked
package io.tapelake.jobs;

import org.jspecify.annotations.NullMarked;
