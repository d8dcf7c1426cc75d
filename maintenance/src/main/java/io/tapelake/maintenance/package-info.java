/** Runs the maintenance that is due, one run at a time, and records it. */
@NullMarked
package io.tapelake.maintenance;

import org.jspecify.annotations.NullMarked;
