/** Takes order events over HTTP, as JSON lines or protobuf. */
@NullMarked
package io.tapelake.http;

import org.jspecify.annotations.NullMarked;
