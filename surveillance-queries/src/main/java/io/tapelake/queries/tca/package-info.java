/** Transaction cost analysis. docs/tca.md has the definitions. */
@NullMarked
package io.tapelake.queries.tca;

import org.jspecify.annotations.NullMarked;
