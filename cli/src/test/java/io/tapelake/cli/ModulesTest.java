package io.tapelake.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.testing.SharedData;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathConstants;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.w3c.dom.NodeList;

/** Holds the modules to their direction of dependency. */
class ModulesTest {
  private static final Path CHECKOUT = SharedData.checkout();

  @Test
  void aModuleDependsOnlyOnThoseListedBeforeIt() throws Exception {
    List<String> earlier = new ArrayList<>();
    List<String> all = new ArrayList<>();
    for (String module : texts(CHECKOUT, "/project/modules/module")) {
      Path folder = CHECKOUT.resolve(module);
      List<String> used =
          texts(folder, "/project/dependencies/dependency[groupId='io.tapelake']/artifactId");
      assertThat(used).as("what %s depends on", module).isSubsetOf(earlier);
      earlier.addAll(texts(folder, "/project/artifactId"));
      all.addAll(used);
    }

    assertThat(all).contains("tapelake-events");
  }

  // Maven would allow these, as each comes in through another module.
  @ParameterizedTest
  @CsvSource({
    "fix-decoder, org.apache.(kafka|flink|iceberg)",
    "itch-ouch-decoder, org.apache.(kafka|flink|iceberg)",
    "detection, org.apache.(kafka|flink|iceberg)",
    "simulator, org.apache.(kafka|flink|iceberg)",
    "cli, org.apache|io.trino"
  })
  void aModuleKeepsToItsJob(String module, String forbidden) throws Exception {
    try (Stream<Path> files = Files.walk(CHECKOUT.resolve(module).resolve("src/main/java"))) {
      List<Path> sources = files.filter(Files::isRegularFile).toList();
      assertThat(sources).isNotEmpty();
      for (Path source : sources) {
        assertThat(Files.readString(source))
            .as(source.toString())
            .doesNotContainPattern("import (static )?(" + forbidden + ")\\.");
      }
    }
  }

  private static List<String> texts(Path module, String path) throws Exception {
    NodeList nodes =
        (NodeList)
            XPathFactory.newDefaultInstance()
                .newXPath()
                .evaluate(
                    path,
                    DocumentBuilderFactory.newDefaultInstance()
                        .newDocumentBuilder()
                        .parse(module.resolve("pom.xml").toFile()),
                    XPathConstants.NODESET);
    List<String> texts = new ArrayList<>();
    for (int i = 0; i < nodes.getLength(); i++) {
      texts.add(nodes.item(i).getTextContent());
    }

    return texts;
  }
}
