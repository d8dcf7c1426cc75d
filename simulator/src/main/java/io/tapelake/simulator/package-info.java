/** A made-up market that writes real ITCH and FIX bytes. */
@NullMarked
package io.tapelake.simulator;

import org.jspecify.annotations.NullMarked;
