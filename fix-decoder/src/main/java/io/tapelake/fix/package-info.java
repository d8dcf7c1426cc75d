/** FIX messages, as logs hold them, to rows of {@code orders}. */
@NullMarked
package io.tapelake.fix;

import org.jspecify.annotations.NullMarked;
