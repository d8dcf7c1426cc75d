/** The HTTP API and the web pages. */
@NullMarked
package io.tapelake.console;

import org.jspecify.annotations.NullMarked;
