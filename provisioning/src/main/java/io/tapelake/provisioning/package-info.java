/** Sets up an Apache Polaris catalog. */
@NullMarked
package io.tapelake.provisioning;

import org.jspecify.annotations.NullMarked;
