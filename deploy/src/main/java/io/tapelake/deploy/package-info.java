/** A home, its settings, and the servers that run from it on one machine. */
@NullMarked
package io.tapelake.deploy;

import org.jspecify.annotations.NullMarked;
