package io.tapelake.queries.day;

import org.jspecify.annotations.Nullable;

/** A venue, and the currency of its prices. */
public record Feed(String venue, @Nullable String currency) {}
