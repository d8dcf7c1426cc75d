package io.tapelake.maintenance;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a lake of its own. */
abstract class LakeTest {
  TestLake lake;

  @BeforeEach
  void open(@TempDir Path folder) {
    this.lake = new TestLake(folder);
  }

  @AfterEach
  void close() {
    lake.close();
  }
}
