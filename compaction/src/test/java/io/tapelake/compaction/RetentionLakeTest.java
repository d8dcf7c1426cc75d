package io.tapelake.compaction;

import io.tapelake.tables.Lake;
import java.nio.file.Path;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a lake of its own. */
abstract class RetentionLakeTest {
  RetentionLake fixture;
  Lake lake;
  Table market;

  @BeforeEach
  void startLake(@TempDir Path folder) {
    this.fixture = new RetentionLake(folder);
    this.lake = fixture.lake;
    this.market = fixture.market;
  }

  @AfterEach
  void stopLake() {
    fixture.close();
  }
}
