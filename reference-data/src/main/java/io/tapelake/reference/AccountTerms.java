package io.tapelake.reference;

import org.jspecify.annotations.Nullable;

/**
 * What is known of an account on one day.
 *
 * @param type HOUSE, CLIENT, STAFF or OMNIBUS
 */
public record AccountTerms(@Nullable String owner, @Nullable String type, @Nullable String desk) {}
