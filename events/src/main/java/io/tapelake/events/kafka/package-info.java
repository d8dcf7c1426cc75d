/** Topics, and publishing to them exactly once. */
@NullMarked
package io.tapelake.events.kafka;

import org.jspecify.annotations.NullMarked;
