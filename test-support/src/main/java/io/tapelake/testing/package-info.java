/** Helpers for this project's own tests. Not part of the product. */
@NullMarked
package io.tapelake.testing;

import org.jspecify.annotations.NullMarked;
