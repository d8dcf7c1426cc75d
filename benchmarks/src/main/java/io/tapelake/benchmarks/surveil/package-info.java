/** The cost of running the detectors over a stored day. */
@NullMarked
package io.tapelake.benchmarks.surveil;

import org.jspecify.annotations.NullMarked;
