/**
 * Nasdaq's ITCH and OUCH as events. Files and packets are cut into frames, transports turn frames
 * into numbered messages, and decoders turn messages into events; no layer knows the one before it.
 */
@NullMarked
package io.tapelake.nasdaq;

import org.jspecify.annotations.NullMarked;
