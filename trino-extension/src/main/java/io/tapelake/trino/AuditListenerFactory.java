package io.tapelake.trino;

import io.trino.spi.eventlistener.EventListener;
import io.trino.spi.eventlistener.EventListenerFactory;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;

/** The event listener {@code tapelake-audit}, whose one property is {@code audit.spool}. */
public final class AuditListenerFactory {
  private static final String NAME = "tapelake-audit";
  private static final String SPOOL = "audit.spool";

  private AuditListenerFactory() {}

  /** A proxy, since later Trinos pass {@code create} an argument whose type this one lacks. */
  public static EventListenerFactory create() {
    return (EventListenerFactory)
        Proxy.newProxyInstance(
            AuditListenerFactory.class.getClassLoader(),
            new Class<?>[] {EventListenerFactory.class},
            (proxy, method, arguments) ->
                switch (method.getName()) {
                  case "create" -> listener((Map<?, ?>) arguments[0]);
                  case "getName", "toString" -> NAME;
                  case "hashCode" -> System.identityHashCode(proxy);
                  case "equals" -> proxy == arguments[0];
                  default -> throw new UnsupportedOperationException(method.toString());
                });
  }

  private static EventListener listener(Map<?, ?> properties) {
    if (!properties.keySet().equals(Set.of(SPOOL))) {
      throw new IllegalArgumentException(
          "Cannot start %s: it takes the one property %s, and was given %s"
              .formatted(NAME, SPOOL, properties.keySet()));
    }

    return new AuditListener(new AuditSpool(Path.of(String.valueOf(properties.get(SPOOL)))));
  }
}
