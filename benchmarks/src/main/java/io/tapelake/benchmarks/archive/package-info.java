/** The way into Iceberg, from Kafka and from a file, beside the stock sinks. */
@NullMarked
package io.tapelake.benchmarks.archive;

import org.jspecify.annotations.NullMarked;
