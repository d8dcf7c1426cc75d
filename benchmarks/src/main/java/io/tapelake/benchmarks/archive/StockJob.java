package io.tapelake.benchmarks.archive;

import java.util.Properties;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.DistributionMode;
import org.apache.iceberg.Table;
import org.apache.iceberg.flink.CatalogLoader;
import org.apache.iceberg.flink.FlinkSchemaUtil;
import org.apache.iceberg.flink.TableLoader;
import org.apache.iceberg.flink.sink.IcebergSink;

/** Flink's Kafka source chained to Iceberg's sink, with no shuffle and no copy between them. */
final class StockJob {
  private StockJob() {}

  static void addTo(StreamExecutionEnvironment environment, Contender contender, Setup setup) {
    environment.configure(
        new org.apache.flink.configuration.Configuration()
            .set(PipelineOptions.OBJECT_REUSE, true)
            .set(PipelineOptions.GENERIC_TYPES, false));
    environment.setParallelism(setup.parallelism());
    environment.enableCheckpointing(setup.commitInterval().toMillis());

    TableLoader loader =
        TableLoader.fromCatalog(
            CatalogLoader.rest("lake", new Configuration(false), setup.catalog().properties()),
            Output.TABLE);
    loader.open();
    Table table = loader.loadTable();
    TypeInformation<RowData> type = InternalTypeInfo.of(FlinkSchemaUtil.convert(table.schema()));
    KafkaSource<RowData> source =
        KafkaSource.<RowData>builder()
            .setProperties(consumerProperties(setup))
            .setTopics(PeerTopics.name(setup.kafka(), contender))
            .setStartingOffsets(OffsetsInitializer.earliest())
            .setDeserializer(new StockRows(contender, type, Input.topic(setup.kafka())))
            .build();
    IcebergSink.forRowData(
            environment.fromSource(source, WatermarkStrategy.noWatermarks(), "Read Kafka"))
        .table(table)
        .tableLoader(loader)
        .distributionMode(DistributionMode.NONE)
        .setAll(setup.stockOptions())
        .append();
  }

  private static Properties consumerProperties(Setup setup) {
    Properties properties = new Properties();
    properties.putAll(setup.kafka().client());
    // As the archive job's consumer has them.
    properties.setProperty("isolation.level", "read_committed");
    properties.setProperty("fetch.max.wait.ms", "100");
    properties.setProperty("receive.buffer.bytes", "-1");
    // Work that the archive job does not do either.
    properties.setProperty("commit.offsets.on.checkpoint", "false");
    properties.setProperty("register.consumer.metrics", "false");
    return properties;
  }
}
