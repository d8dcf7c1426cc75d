/** The live job: detectors and measures over the live topics. */
@NullMarked
package io.tapelake.jobs.live;

import org.jspecify.annotations.NullMarked;
