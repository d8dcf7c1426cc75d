/** The record of who read and changed what. */
@NullMarked
package io.tapelake.audit;

import org.jspecify.annotations.NullMarked;
