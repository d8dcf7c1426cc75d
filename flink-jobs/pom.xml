<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.tapelake</groupId>
    <artifactId>tapelake</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>tapelake-flink-jobs</artifactId>
  <description>The Flink jobs that archive Kafka to Iceberg and keep derived tables current</description>

  <dependencies>
    <dependency>
      <groupId>io.tapelake</groupId>
      <artifactId>tapelake-events</artifactId>
    </dependency>
    <dependency>
      <groupId>io.tapelake</groupId>
      <artifactId>tapelake-catalog</artifactId>
    </dependency>
    <dependency>
      <groupId>io.tapelake</groupId>
      <artifactId>tapelake-iceberg-tables</artifactId>
    </dependency>
    <dependency>
      <groupId>io.tapelake</groupId>
      <artifactId>tapelake-executions</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-streaming-java</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-runtime</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-clients</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.iceberg</groupId>
      <artifactId>iceberg-data</artifactId>
      <scope>test</scope>
    </dependency>
    <!-- iceberg-data loads every format's classes, whichever it reads. -->
    <dependency>
      <groupId>org.apache.iceberg</groupId>
      <artifactId>iceberg-orc</artifactId>
      <version>${iceberg.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <version>4.3.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.tapelake</groupId>
      <artifactId>tapelake-test-support</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka_2.13</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
