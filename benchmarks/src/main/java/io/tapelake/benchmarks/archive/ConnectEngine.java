package io.tapelake.benchmarks.archive;

import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.connect.IcebergSinkConnector;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.connect.connector.policy.AllConnectorClientConfigOverridePolicy;
import org.apache.kafka.connect.connector.policy.ConnectorClientConfigOverridePolicy;
import org.apache.kafka.connect.converters.ByteArrayConverter;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.runtime.Herder;
import org.apache.kafka.connect.runtime.Worker;
import org.apache.kafka.connect.runtime.isolation.Plugins;
import org.apache.kafka.connect.runtime.rest.entities.ConnectorInfo;
import org.apache.kafka.connect.runtime.standalone.StandaloneConfig;
import org.apache.kafka.connect.runtime.standalone.StandaloneHerder;
import org.apache.kafka.connect.storage.FileOffsetBackingStore;
import org.apache.kafka.connect.util.FutureCallback;

/** A standalone Kafka Connect worker, without its REST server, that runs Iceberg's sink. */
final class ConnectEngine implements Engine {
  static final String CONTROL_TOPIC = "control-iceberg";

  private final StandaloneHerder herder;
  private String connector = "";

  ConnectEngine(Setup setup) {
    Map<String, String> properties = new HashMap<>(setup.kafka().client());
    properties.put("key.converter", ByteArrayConverter.class.getName());
    properties.put("value.converter", ByteArrayConverter.class.getName());
    properties.put("plugin.discovery", "service_load");
    properties.put("offset.storage.file.filename", System.getProperty("java.io.tmpdir") + "/none");
    // An idle task hears of a commit only this often.
    properties.put("offset.flush.interval.ms", "500");
    properties.put("consumer.isolation.level", "read_committed");
    properties.put("consumer.receive.buffer.bytes", "-1");
    properties.put("consumer.max.poll.records", "5000");

    StandaloneConfig config = new StandaloneConfig(properties);
    FileOffsetBackingStore offsets = new FileOffsetBackingStore(new JsonConverter());
    offsets.configure(config);
    ConnectorClientConfigOverridePolicy policy = new AllConnectorClientConfigOverridePolicy();
    Worker worker =
        new Worker("benchmark", Time.SYSTEM, new Plugins(properties), config, offsets, policy);
    this.herder = new StandaloneHerder(worker, config.kafkaClusterId(), policy);
    herder.start();
  }

  @Override
  public void start(Setup setup) throws Exception {
    // A new name is a new consumer group, which reads from the start.
    this.connector = "sink-" + UUID.randomUUID();
    Map<String, String> config = new HashMap<>();
    config.put("name", connector);
    config.put("connector.class", IcebergSinkConnector.class.getName());
    config.put("tasks.max", Integer.toString(setup.parallelism()));
    config.put("topics", PeerTopics.name(setup.kafka(), Contender.STOCK));
    config.put("value.converter", ConnectRows.class.getName());
    config.put("value.converter." + ConnectRows.STORED_TOPIC, Input.topic(setup.kafka()));
    config.put("iceberg.tables", Output.TABLE.toString());
    config.put("iceberg.control.topic", CONTROL_TOPIC);
    config.put("iceberg.control.commit.interval-ms", "" + setup.commitInterval().toMillis());
    config.put("iceberg.control.commit.timeout-ms", "5000");
    config.put("iceberg.catalog.type", "rest");
    setup.catalog().properties().forEach((key, it) -> config.put("iceberg.catalog." + key, it));
    setup.kafka().client().forEach((key, it) -> config.put("iceberg.kafka." + key, it));

    FutureCallback<Herder.Created<ConnectorInfo>> done = new FutureCallback<>();
    herder.putConnectorConfig(connector, config, false, done);
    done.get();
  }

  @Override
  public void stop() throws Exception {
    FutureCallback<Herder.Created<ConnectorInfo>> done = new FutureCallback<>();
    herder.deleteConnectorConfig(connector, done);
    done.get();
  }
}
