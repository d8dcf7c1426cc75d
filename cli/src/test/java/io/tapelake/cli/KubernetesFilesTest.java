package io.tapelake.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.CoercionAction;
import com.fasterxml.jackson.databind.cfg.CoercionInputShape;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.type.LogicalType;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Holds the manifests to fabric8's models of Kubernetes, and to the Flink operator's own schema.
 */
class KubernetesFilesTest {
  private static final Map<String, String> PACKAGES =
      Map.of(
          "v1", "",
          "apps/v1", "apps.",
          "batch/v1", "batch.v1.",
          "policy/v1", "policy.v1.",
          "networking.k8s.io/v1", "networking.v1.",
          "rbac.authorization.k8s.io/v1", "rbac.");
  private static final ObjectMapper STRICT =
      JsonMapper.builder()
          .annotationIntrospector(
              new JacksonAnnotationIntrospector() {
                // The models would keep any unknown field.
                @Override
                public Boolean hasAnySetter(Annotated member) {
                  return false;
                }
              })
          .disable(MapperFeature.ALLOW_COERCION_OF_SCALARS)
          .withCoercionConfig(
              LogicalType.Textual,
              config ->
                  config
                      .setCoercion(CoercionInputShape.Integer, CoercionAction.Fail)
                      .setCoercion(CoercionInputShape.Boolean, CoercionAction.Fail))
          .build();

  private static Schema flink;

  @BeforeAll
  static void readOperatorsSchema() throws IOException {
    String file = "/META-INF/fabric8/flinkdeployments.flink.apache.org-v1.yml";
    try (InputStream definition = KubernetesFilesTest.class.getResourceAsStream(file)) {
      JsonNode spec =
          new YAMLMapper()
              .readTree(definition)
              .at("/spec/versions/0/schema/openAPIV3Schema/properties/spec");
      // The schema is of operator 1.10, and 1.13 added this version.
      ((ArrayNode) spec.at("/properties/flinkVersion/enum")).add("v2_1");
      refuseUnknownFields(spec);
      flink = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_4).getSchema(spec);
    }
  }

  @Test
  void everyObjectFitsItsSchema() {
    assertThat(DeployFiles.manifests())
        .isNotEmpty()
        .allSatisfy(one -> assertThat(fault(one)).isEmpty());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "flink.yaml | upgradeMode: savepoint | upgradeMode: safepoint",
        "flink.yaml | jarURI | jarUri",
        "flink.yaml | runAsNonRoot | runAsNoRoot",
        "flink.yaml | flink.apache.org/v1beta1 | flink.apache.org/v1",
        "maintenance.yaml | concurrencyPolicy | concurrency",
        "polaris.yaml | replicas: 3 | replicas: '3'",
        "polaris.yaml | value: \"false\" | value: false",
        "services.yaml | readinessProbe | readynessProbe",
        "services.yaml | apps/v1 | v1"
      })
  void aBrokenFileDoesNot(String file, String right, String wrong) {
    String text = DeployFiles.text("kubernetes/" + file).replace(right, wrong);
    assertThat(DeployFiles.documents(text)).anyMatch(one -> !fault(one).isEmpty());
  }

  @Test
  void podsAreNotRootAndHaveResourcesAndProbes() {
    for (JsonNode object : DeployFiles.manifests()) {
      String kind = object.get("kind").asText();
      for (JsonNode pod : object.findParents("containers")) {
        String name = kind + " " + object.at("/metadata/name");
        JsonNode container = pod.at("/containers/0");
        assertThat(pod.at("/securityContext/runAsNonRoot").asBoolean()).as(name).isTrue();
        assertThat(
                container.get("volumeMounts") == null
                    ? List.<String>of()
                    : container.get("volumeMounts").findValuesAsText("name"))
            .isSubsetOf(
                pod.path("volumes").valueStream().map(one -> one.get("name").asText()).toList());
        if (!kind.equals("FlinkDeployment")) {
          assertThat(container.at("/resources/limits").has("memory")).as(name).isTrue();
        }

        if (kind.equals("Deployment")) {
          assertThat(container.has("readinessProbe") && container.has("livenessProbe"))
              .as(name)
              .isTrue();
          assertThat(object.at("/spec/selector/matchLabels"))
              .isEqualTo(object.at("/spec/template/metadata/labels"));
        }
      }
    }
  }

  private static String fault(JsonNode object) {
    String type = object.path("apiVersion").asText() + " " + object.path("kind").asText();
    if (type.equals("flink.apache.org/v1beta1 FlinkDeployment")) {
      return flink.validate(object.get("spec")).stream()
          .map(Object::toString)
          .findFirst()
          .orElse("");
    }

    try {
      String place =
          PACKAGES.get(object.path("apiVersion").asText()) + object.path("kind").asText();
      STRICT.treeToValue(object, Class.forName("io.fabric8.kubernetes.api.model." + place));
      return "";
    } catch (ClassNotFoundException | IOException e) {
      return type + ": " + e;
    }
  }

  /** As {@code kubectl apply} does. */
  private static void refuseUnknownFields(JsonNode schema) {
    if (schema.has("properties")) {
      ((ObjectNode) schema).put("additionalProperties", false);
      schema.get("properties").forEach(KubernetesFilesTest::refuseUnknownFields);
    } else if (schema.has("items")) {
      refuseUnknownFields(schema.get("items"));
    }
  }
}
