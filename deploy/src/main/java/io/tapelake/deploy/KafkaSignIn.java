package io.tapelake.deploy;

import java.util.Map;

/** SASL for the local Kafka, whose topics hold every desk's events unmasked. */
final class KafkaSignIn {
  private static final String LOGIN =
      "org.apache.kafka.common.security.plain.PlainLoginModule required"
          + " username=\"tapelake\" password=\"%s\"";

  private KafkaSignIn() {}

  /** Empty without the secret, which every home that has been through {@code up} has. */
  static Map<String, String> client(Settings settings) {
    if (!settings.has(Key.KAFKA_SECRET)) {
      return Map.of();
    }

    return Map.of(
        "security.protocol", "SASL_PLAINTEXT",
        "sasl.mechanism", "PLAIN",
        "sasl.jaas.config", LOGIN.formatted(secret(settings)) + ";");
  }

  /** The broker's listener keeps the name PLAINTEXT, which is in the metadata of older homes. */
  static Map<String, String> server(Settings settings) {
    if (!settings.has(Key.KAFKA_SECRET)) {
      return Map.of();
    }

    String login = (LOGIN + " user_tapelake=\"%<s\";").formatted(secret(settings));
    return Map.of(
        "listener.security.protocol.map", "PLAINTEXT:SASL_PLAINTEXT,CONTROLLER:SASL_PLAINTEXT",
        "inter.broker.listener.name", "PLAINTEXT",
        "sasl.enabled.mechanisms", "PLAIN",
        "sasl.mechanism.inter.broker.protocol", "PLAIN",
        "sasl.mechanism.controller.protocol", "PLAIN",
        "listener.name.plaintext.plain.sasl.jaas.config", login,
        "listener.name.controller.plain.sasl.jaas.config", login);
  }

  private static String secret(Settings settings) {
    String secret = settings.secret(Key.KAFKA_SECRET);
    if (!secret.matches("[\\w+/=.-]+")) {
      throw settings.bad(Key.KAFKA_SECRET, "use letters, digits and _ + / = . -");
    }

    return secret;
  }
}
