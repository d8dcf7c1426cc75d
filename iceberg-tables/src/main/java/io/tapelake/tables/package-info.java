/** The lake's Iceberg tables: their schemas, their data files and commits to them. */
@NullMarked
package io.tapelake.tables;

import org.jspecify.annotations.NullMarked;
