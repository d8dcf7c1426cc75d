/** A stored trading day, read a symbol at a time in bounded memory. */
@NullMarked
package io.tapelake.queries.day;

import org.jspecify.annotations.NullMarked;
