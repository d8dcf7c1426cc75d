<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.tapelake</groupId>
    <artifactId>tapelake</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>tapelake-provisioning</artifactId>
  <description>Sets up an Apache Polaris catalog</description>

  <dependencies>
    <dependency>
      <groupId>io.tapelake</groupId>
      <artifactId>tapelake-events</artifactId>
    </dependency>
    <dependency>
      <groupId>io.tapelake</groupId>
      <artifactId>tapelake-access</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
  </dependencies>
</project>
