package io.tapelake.benchmarks.archive;

import io.tapelake.catalog.CatalogSettings;
import io.tapelake.events.kafka.KafkaSettings;
import java.io.Serializable;
import java.time.Duration;
import java.util.Map;

/**
 * What every contender is given.
 *
 * @param stockOptions write options for the stock Flink sink
 */
record Setup(
    KafkaSettings kafka,
    CatalogSettings catalog,
    Duration commitInterval,
    int parallelism,
    Map<String, String> stockOptions)
    implements Serializable {}
