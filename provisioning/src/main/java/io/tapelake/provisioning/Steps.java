package io.tapelake.provisioning;

import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Makes changes and reports them. In a dry run it only reports them. */
record Steps(Management api, Provisioner.Mode mode, Consumer<Change> listener) {
  void take(Change change, String method, String path, @Nullable Map<String, ?> body) {
    if (!isDry()) {
      api.send(method, path, body);
    }

    listener.accept(change);
  }

  boolean isDry() {
    return mode == Provisioner.Mode.DRY_RUN;
  }
}
