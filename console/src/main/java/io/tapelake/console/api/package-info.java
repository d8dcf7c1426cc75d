/** What a route is given, and what it gives back. */
@NullMarked
package io.tapelake.console.api;

import org.jspecify.annotations.NullMarked;
