/** The FIX decoder beside QuickFIX/J. */
@NullMarked
package io.tapelake.benchmarks.fix;

import org.jspecify.annotations.NullMarked;
