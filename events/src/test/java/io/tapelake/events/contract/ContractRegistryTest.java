package io.tapelake.events.contract;

import static io.tapelake.events.contract.Variants.NOW;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DynamicMessage;
import io.tapelake.events.Channel;
import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import io.tapelake.events.Origin;
import io.tapelake.events.TapelakeException;
import io.tapelake.events.channels.Intake;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.events.kafka.Publisher;
import io.tapelake.events.kafka.Topics;
import io.tapelake.testing.TestBroker;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class ContractRegistryTest {
  private static TestBroker broker;
  private static int prefixes;

  private KafkaSettings kafka;
  private ContractRegistry registry;

  @BeforeAll
  static void startBroker(@TempDir Path folder) throws Exception {
    broker = new TestBroker(folder);
  }

  @AfterAll
  static void stopBroker() {
    broker.close();
  }

  @BeforeEach
  void choosePrefix() {
    this.kafka =
        new KafkaSettings(Map.of("bootstrap.servers", broker.address()), "t" + ++prefixes, 1);
    this.registry = new ContractRegistry(kafka);
  }

  @Test
  void aPlainConsumerReadsARecordWithTheDescriptorThatItsHeaderNames() throws Exception {
    createTopics();
    try (Publisher publisher = Publisher.open(kafka)) {
      Channel channel = new Channel("feed", "feed", null, Channel.Identity.CONTENT);
      Intake intake = new Intake(publisher, "test", warning -> {});
      intake.events(
          new Origin(channel).next(channel, 1, Origin.UNKNOWN, 1),
          List.of(new Event(EventTable.ORDERS).set(Column.SYMBOL, "IBM")));
      intake.finish();
    }

    ConsumerRecord<byte[], byte[]> rows = first(kafka.topicPrefix() + ".orders.bulk");
    ConsumerRecord<byte[], byte[]> contract = first(kafka.topicPrefix() + ".contracts");
    assertThat(rows.headers().lastHeader("tapelake-contract").value()).isEqualTo(contract.key());
    assertThat(new String(contract.headers().lastHeader("tapelake-columns").value(), UTF_8))
        .contains("orders.symbol string\n", "market_data.price decimal(18,8)\n");
    Descriptor type =
        FileDescriptor.buildFrom(
                FileDescriptorSet.parseFrom(contract.value()).getFile(0), new FileDescriptor[0])
            .findMessageTypeByName("EventBatch");
    DynamicMessage batch = DynamicMessage.parseFrom(type, rows.value());
    assertThat(batch.getField(type.findFieldByName("contract_version"))).isEqualTo(NOW);
    assertThat(batch.toString()).contains("dictionary: \"IBM\"");
  }

  @Test
  void aPublisherThatDiffersUnderTheSameNumberIsRefused() throws Exception {
    try (Admin admin = kafka.admin()) {
      admin.createTopics(List.of(new NewTopic(registry.topic(), 1, (short) 1))).all().get();
    }

    registry.write(Variants.withColumns(NOW, all -> all.replace("orders.desk string\n", "")));
    // As the loser of a race would.
    registry.write(Contract.current());
    createTopics();

    assertThatThrownBy(() -> Publisher.openLive(kafka))
        .isInstanceOf(TapelakeException.class)
        .hasMessage(
            "Cannot publish with contract version %d: it differs from version %d as registered in"
                + " topic %s (column orders.desk was added without a new version number).",
            NOW, NOW, registry.topic());
  }

  @Test
  void versionsThatOnlyAddLiveSideBySideAndOthersAreRefused() {
    createTopics();
    Contract narrower = Variants.withColumns(NOW + 1, all -> all.replace(" long", " int"));
    assertThatThrownBy(() -> registry.require(narrower))
        .hasMessageContainingAll("is incompatible with version " + NOW, "from long to int", "more");
    registry.require(Variants.withColumns(NOW + 1, all -> all + "orders.mood string\n"));
    Publisher.open(kafka).close();
    assertThat(registry.versions()).extracting(Contract::version).containsExactly(NOW, NOW + 1);

    registry.write(Variants.withColumns(NOW + 2, all -> all.replace("orders.side string\n", "")));
    assertThatThrownBy(() -> Publisher.open(kafka))
        .hasMessageContainingAll("version " + (NOW + 2), "column orders.side was removed");
  }

  @Test
  void aMissingTopicSaysHowToGetIt() {
    assertThatThrownBy(registry::versions).hasMessageContainingAll(registry.topic(), "run `up`");
  }

  private void createTopics() {
    Topics.create(kafka, Duration.ofDays(1));
  }

  private ConsumerRecord<byte[], byte[]> first(String topic) {
    try (Consumer<byte[], byte[]> consumer = kafka.consumer()) {
      consumer.assign(List.of(new TopicPartition(topic, 0)));
      consumer.seekToBeginning(List.of());
      return consumer.poll(Duration.ofMinutes(1)).iterator().next();
    }
  }
}
