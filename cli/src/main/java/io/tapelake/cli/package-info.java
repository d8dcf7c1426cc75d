/** The tapelake command: parsing and printing only. */
@NullMarked
package io.tapelake.cli;

import org.jspecify.annotations.NullMarked;
