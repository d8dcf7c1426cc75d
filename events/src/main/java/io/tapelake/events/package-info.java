/** Events and their columns, and what decoders hand them to. */
@NullMarked
package io.tapelake.events;

import org.jspecify.annotations.NullMarked;
