/** A made-up market that writes real ITCH, OUCH and FIX bytes. */
@NullMarked
package io.tapelake.simulator;

import org.jspecify.annotations.NullMarked;
