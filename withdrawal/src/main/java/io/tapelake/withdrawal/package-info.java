/** Takes back a mistaken load. */
@NullMarked
package io.tapelake.withdrawal;

import org.jspecify.annotations.NullMarked;
