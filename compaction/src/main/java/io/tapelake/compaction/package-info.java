/** Keeps tables fast and small: rewrites, snapshot retention, holds and clean-up. */
@NullMarked
package io.tapelake.compaction;

import org.jspecify.annotations.NullMarked;
