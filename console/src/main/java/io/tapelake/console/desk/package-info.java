/** The routes for cases, evidence, exports, changes, costs and measures. */
@NullMarked
package io.tapelake.console.desk;

import org.jspecify.annotations.NullMarked;
