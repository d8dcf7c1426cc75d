<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.tapelake</groupId>
    <artifactId>tapelake</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>tapelake-alerting</artifactId>
  <description>Alerts and measures on their way to Kafka and back</description>

  <dependencies>
    <dependency>
      <groupId>io.tapelake</groupId>
      <artifactId>tapelake-events</artifactId>
    </dependency>
    <dependency>
      <groupId>io.tapelake</groupId>
      <artifactId>tapelake-detection</artifactId>
    </dependency>
    <dependency>
      <groupId>io.tapelake</groupId>
      <artifactId>tapelake-iceberg-tables</artifactId>
    </dependency>
    <dependency>
      <groupId>io.tapelake</groupId>
      <artifactId>tapelake-reference-data</artifactId>
    </dependency>
    <dependency>
      <groupId>redis.clients</groupId>
      <artifactId>jedis</artifactId>
      <version>7.5.3</version>
    </dependency>
    <dependency>
      <groupId>io.tapelake</groupId>
      <artifactId>tapelake-test-support</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
