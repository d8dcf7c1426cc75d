package io.tapelake.deploy;

import java.nio.file.Path;

/**
 * The health of one server.
 *
 * @param service {@code kafka}, {@code catalog}, {@code flink} or {@code trino}
 * @param state a few words for people, such as {@code running} or {@code stopped}
 * @param address empty until the first {@code up} has chosen the ports
 * @param log where the local server logs; there is no such file if it has never run
 */
public record ServiceStatus(
    String service, boolean healthy, String state, String address, Path log) {}
