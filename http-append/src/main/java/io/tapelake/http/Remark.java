package io.tapelake.http;

/**
 * What is wrong with one line or protobuf event.
 *
 * @param line counts from 1
 */
record Remark(int line, String cause) {}
