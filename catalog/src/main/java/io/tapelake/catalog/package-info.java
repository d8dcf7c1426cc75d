/** The connection to an Iceberg REST catalog, and a catalog server for one machine. */
@NullMarked
package io.tapelake.catalog;

import org.jspecify.annotations.NullMarked;
