package io.tapelake.trino;

import io.trino.spi.Plugin;
import io.trino.spi.connector.Connector;
import io.trino.spi.connector.ConnectorContext;
import io.trino.spi.connector.ConnectorFactory;
import io.trino.spi.eventlistener.EventListenerFactory;
import io.trino.spi.security.PasswordAuthenticator;
import io.trino.spi.security.PasswordAuthenticatorFactory;
import io.trino.spi.security.SystemAccessControl;
import io.trino.spi.security.SystemAccessControlFactory;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Gives Trino Tapelake's sign-in, access control, pseudonyms and audit listener. */
public final class TapelakePlugin implements Plugin {
  private static final String NAME = "tapelake";

  @Override
  public Iterable<PasswordAuthenticatorFactory> getPasswordAuthenticatorFactories() {
    return List.of(
        new PasswordAuthenticatorFactory() {
          @Override
          public String getName() {
            return NAME;
          }

          @Override
          public PasswordAuthenticator create(Map<String, String> config) {
            AuditRefusals refusals = new AuditRefusals(Path.of(required(config, "audit.spool")));
            return new SignIn(new RulesFile(config), refusals::signIn, InstantSource.system());
          }
        });
  }

  @Override
  public Iterable<SystemAccessControlFactory> getSystemAccessControlFactories() {
    // The releases of Trino differ in what follows the first argument of create.
    return List.of(
        implement(
            SystemAccessControlFactory.class,
            (proxy, method, args) -> args == null ? NAME : accessControl((Map<?, ?>) args[0])));
  }

  @Override
  public Iterable<ConnectorFactory> getConnectorFactories() {
    return List.of(
        new ConnectorFactory() {
          @Override
          public String getName() {
            return NAME;
          }

          @Override
          public Connector create(String name, Map<String, String> config, ConnectorContext any) {
            return new Pseudonyms(required(config, "tapelake.mask-secret"));
          }
        });
  }

  @Override
  public Iterable<EventListenerFactory> getEventListenerFactories() {
    return List.of(AuditListenerFactory.create());
  }

  static String required(Map<String, String> config, String key) {
    String value = config.getOrDefault(key, "");
    if (value.isEmpty()) {
      throw new IllegalArgumentException("Cannot start Tapelake's plugin without " + key + ".");
    }

    return value;
  }

  static SystemAccessControl accessControl(Map<?, ?> config) {
    Map<String, String> text = new HashMap<>();
    config.forEach((key, value) -> text.put(key.toString(), value.toString()));
    return implement(SystemAccessControl.class, new AccessControl(new RulesFile(text)));
  }

  private static <T> T implement(Class<T> type, InvocationHandler handler) {
    return type.cast(
        Proxy.newProxyInstance(
            TapelakePlugin.class.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, args) ->
                method.getDeclaringClass() == Object.class
                    ? method.invoke(handler, args)
                    : handler.invoke(proxy, method, args)));
  }
}
