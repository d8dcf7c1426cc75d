/** Alerts and measures on their way to Kafka and back. */
@NullMarked
package io.tapelake.alerting;

import org.jspecify.annotations.NullMarked;
