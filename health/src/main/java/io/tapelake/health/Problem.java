package io.tapelake.health;

/**
 * A threshold that is passed.
 *
 * @param subject the name of the service, table, feed or channel
 */
public record Problem(Check check, String subject, String sentence) {}
