/** ITCH bytes to an order-by-order book of every symbol, beside Juncture with JDK collections. */
@NullMarked
package io.tapelake.benchmarks.itch;

import org.jspecify.annotations.NullMarked;
