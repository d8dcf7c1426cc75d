/** Decides which messages of a channel are new, and accounts for each one. */
@NullMarked
package io.tapelake.events.channels;

import org.jspecify.annotations.NullMarked;
