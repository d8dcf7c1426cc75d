/** Scores the detectors on simulated days and on real flow. */
@NullMarked
package io.tapelake.benchmarks.detectors;

import org.jspecify.annotations.NullMarked;
