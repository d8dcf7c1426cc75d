/** The routes of the alert page and the explorer. */
@NullMarked
package io.tapelake.console.replay;

import org.jspecify.annotations.NullMarked;
