<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.tapelake</groupId>
    <artifactId>tapelake</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>tapelake-trino-extension</artifactId>
  <description>Sign-in and auditing inside a Trino server</description>

  <dependencies>
    <!-- The last that Java 17 can read. The tests of the whole stack run against the current one. -->
    <dependency>
      <groupId>io.trino</groupId>
      <artifactId>trino-spi</artifactId>
      <version>435</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
