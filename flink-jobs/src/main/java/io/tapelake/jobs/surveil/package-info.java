/** The detectors over a stored day, as a batch job. */
@NullMarked
package io.tapelake.jobs.surveil;

import org.jspecify.annotations.NullMarked;
