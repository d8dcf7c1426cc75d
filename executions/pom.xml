<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.tapelake</groupId>
    <artifactId>tapelake</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>tapelake-executions</artifactId>
  <description>Fills as they now stand, derived from committed orders</description>

  <dependencies>
    <dependency>
      <groupId>io.tapelake</groupId>
      <artifactId>tapelake-events</artifactId>
    </dependency>
    <dependency>
      <groupId>io.tapelake</groupId>
      <artifactId>tapelake-iceberg-tables</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.iceberg</groupId>
      <artifactId>iceberg-data</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.iceberg</groupId>
      <artifactId>iceberg-parquet</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
    <dependency>
      <groupId>io.tapelake</groupId>
      <artifactId>tapelake-fix-decoder</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.tapelake</groupId>
      <artifactId>tapelake-test-support</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
