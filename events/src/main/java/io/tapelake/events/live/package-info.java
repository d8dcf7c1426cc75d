/** What a live feed implements, and what it is given. */
@NullMarked
package io.tapelake.events.live;

import org.jspecify.annotations.NullMarked;
