package io.tapelake.deploy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Huge pages for a heap, which make its look-ups cheaper, above all in a virtual machine. */
public final class HugePages {
  private static final Path MODE = Path.of("/sys/kernel/mm/transparent_hugepage/enabled");

  private HugePages() {}

  /** The JVM's flag where Linux gives them on request. Elsewhere it would only draw a warning. */
  public static List<String> flags() {
    try {
      return Files.readString(MODE).contains("[madvise]")
          ? List.of("-XX:+UseTransparentHugePages")
          : List.of();
    } catch (IOException e) {
      return List.of();
    }
  }
}
