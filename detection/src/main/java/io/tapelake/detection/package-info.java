/** Order books, order life cycles, detectors and live measures. */
@NullMarked
package io.tapelake.detection;

import org.jspecify.annotations.NullMarked;
