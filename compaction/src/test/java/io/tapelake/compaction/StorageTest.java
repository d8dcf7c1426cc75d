package io.tapelake.compaction;

import static io.tapelake.compaction.RetentionLake.age;
import static io.tapelake.compaction.RetentionLake.files;
import static io.tapelake.compaction.RetentionLake.rewrite;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tapelake.compaction.Storage.Usage;
import io.tapelake.compaction.Storage.Use;
import io.tapelake.compaction.StoragePrices.Tier;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.util.JsonUtil;
import org.junit.jupiter.api.Test;

class StorageTest extends RetentionLakeTest {
  private static final StoragePrices PRICES =
      new StoragePrices(
          Map.of(
              Tier.HOT,
              new BigDecimal(23),
              Tier.WARM,
              new BigDecimal(12),
              Tier.COLD,
              new BigDecimal(4)),
          90,
          365);

  @Test
  void everyByteIsCountedOnceByItsUseAndAge() throws IOException {
    long tagged = fixture.append();
    market.manageSnapshots().createTag("mine", tagged).commit();
    Path first = files(market, "data").get(0);
    age(first, Duration.ofDays(400));
    rewrite(market);
    rewrite(market);
    rewrite(market);
    age(Files.write(first.resolveSibling("warm"), new byte[1_000_000]), Duration.ofDays(90));
    age(Files.write(first.resolveSibling("cold"), new byte[500_000]), Duration.ofDays(365));
    long metadata =
        files(market, "metadata").stream().mapToLong(file -> file.toFile().length()).sum();
    long size = Files.size(first);

    List<Usage> usage =
        new Storage(lake, PRICES)
            .usage(Instant.now()).stream()
                .filter(one -> one.table().equals("market_data"))
                .toList();

    assertThat(usage).extracting(Usage::tier).containsExactly(Tier.values());
    assertThat(usage.get(0).bytes())
        .isEqualTo(
            Map.of(
                Use.LIVE,
                size,
                Use.TAGGED,
                size,
                Use.RECENT,
                2 * size,
                Use.METADATA,
                metadata,
                Use.UNNAMED,
                0L));
    assertThat(usage.get(1).monthlyDollars()).isEqualByComparingTo("0.000012");
    assertThat(usage.get(2).monthlyDollars()).isEqualByComparingTo("0.000002");
  }

  @Test
  void lifecycleRulesOnlyMoveDataFiles() throws IOException {
    JsonNode rules =
        JsonUtil.mapper().readTree(new Storage(lake, PRICES).lifecycleRules()).get("Rules");

    assertThat(rules)
        .hasSize(OwnTables.names(lake).size())
        .contains(
            JsonUtil.mapper()
                .readTree(
                    """
                {"ID": "tapelake-orders", "Status": "Enabled",
                 "Filter": {"Prefix": "surveillance/orders/data/"},
                 "Transitions": [{"Days": 90, "StorageClass": "STANDARD_IA"},
                                 {"Days": 365, "StorageClass": "GLACIER_IR"}]}"""));
    assertThat(Storage.key("orders", "s3://bucket/lake/orders-1/")).isEqualTo("lake/orders-1");
  }
}
