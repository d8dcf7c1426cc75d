/** Reads feed files of any known format, and loads them into the lake. */
@NullMarked
package io.tapelake.ingest;

import org.jspecify.annotations.NullMarked;
