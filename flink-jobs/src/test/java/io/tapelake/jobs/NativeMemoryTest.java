package io.tapelake.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class NativeMemoryTest {
  @Test
  @EnabledOnOs(OS.LINUX)
  void theJvmKnowsTheCommandThatGivesPagesBack() {
    assertThat(NativeMemory.release()).isTrue();
  }
}
