/** Sign-in and auditing inside a Trino server. */
@NullMarked
package io.tapelake.trino;

import org.jspecify.annotations.NullMarked;
