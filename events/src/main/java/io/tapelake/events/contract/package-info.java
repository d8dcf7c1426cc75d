/** The versions of what Kafka records hold, and where consumers fetch them. */
@NullMarked
package io.tapelake.events.contract;

import org.jspecify.annotations.NullMarked;
