package io.tapelake.console.api;

import java.util.List;

/** Routes that belong together. One instance serves all threads for the life of the server. */
public interface RouteGroup extends AutoCloseable {
  /** The group is described in the resource {@code io/tapelake/console/openapi/NAME.yaml}. */
  String name();

  List<Route> routes();

  @Override
  default void close() {}
}
