package io.tapelake.jobjar;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.awaitility.Awaitility;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Object;

/** A MinIO on loopback, with one bucket and the one key that its built-in KMS can hold. */
final class S3Server {
  static final String BUCKET = "lake";
  static final String KMS_KEY = "records";
  static final String REGION = "us-east-1";
  static final String USER = "services";

  private final String secret = UUID.randomUUID().toString();
  private final String address = "127.0.0.1:" + Children.freePort();

  S3Server(Path installed, Path folder, Children children) throws IOException {
    byte[] key = new byte[32];
    new SecureRandom().nextBytes(key);
    children.start(
        "minio",
        Map.of(
            "MINIO_ROOT_USER",
            USER,
            "MINIO_ROOT_PASSWORD",
            secret,
            "MINIO_KMS_SECRET_KEY",
            KMS_KEY + ":" + Base64.getEncoder().encodeToString(key),
            "MINIO_BROWSER",
            "off",
            "MINIO_UPDATE",
            "off",
            "MINIO_CALLHOME_ENABLE",
            "off"),
        List.of(
            installed.resolve("bin/minio"),
            "server",
            "--quiet",
            "--address",
            address,
            "--certs-dir",
            folder.resolve("certs"),
            folder.resolve("data")));
    try (S3Client client = client()) {
      Awaitility.await("MinIO")
          .atMost(Duration.ofMinutes(1))
          .ignoreExceptions()
          .until(() -> client.listBuckets().buckets().isEmpty());
      client.createBucket(request -> request.bucket(BUCKET));
    }
  }

  String endpoint() {
    return "http://" + address;
  }

  String secret() {
    return secret;
  }

  /** The KMS key of each object whose name starts so, as the server tells it. */
  List<String> kmsKeys(String prefix) {
    try (S3Client client = client()) {
      return client
          .listObjectsV2Paginator(request -> request.bucket(BUCKET).prefix(prefix))
          .contents()
          .stream()
          .map(S3Object::key)
          .map(name -> client.headObject(request -> request.bucket(BUCKET).key(name)).ssekmsKeyId())
          .toList();
    }
  }

  private S3Client client() {
    return S3Client.builder()
        .endpointOverride(URI.create(endpoint()))
        .region(Region.of(REGION))
        .forcePathStyle(true)
        .credentialsProvider(
            StaticCredentialsProvider.create(AwsBasicCredentials.create(USER, secret)))
        .build();
  }
}
