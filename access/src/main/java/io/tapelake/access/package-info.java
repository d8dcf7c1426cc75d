/** The access policy, and the rules and grants that follow from it. */
@NullMarked
package io.tapelake.access;

import org.jspecify.annotations.NullMarked;
