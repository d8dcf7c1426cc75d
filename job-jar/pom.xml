<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.tapelake</groupId>
    <artifactId>tapelake</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>tapelake-job-jar</artifactId>
  <description>The jar that `flink run` submits, and its test on a real cluster</description>

  <dependencies>
    <dependency>
      <groupId>io.tapelake</groupId>
      <artifactId>tapelake-deploy</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>io.tapelake</groupId>
      <artifactId>tapelake-cli</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.tapelake</groupId>
      <artifactId>tapelake-test-support</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <version>4.3.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <version>3.6.2</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <outputFile>${project.build.directory}/tapelake-jobs.jar</outputFile>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <artifactSet>
                <excludes>
                  <!-- The cluster has Flink, what Flink alone needs, and logging. -->
                  <exclude>org.apache.flink:*</exclude>
                  <exclude>com.esotericsoftware:*</exclude>
                  <exclude>com.ververica:*</exclude>
                  <exclude>org.javassist:*</exclude>
                  <exclude>org.objenesis:*</exclude>
                  <exclude>tools.profiler:*</exclude>
                  <exclude>org.slf4j:*</exclude>
                  <exclude>org.apache.logging.log4j:*</exclude>
                  <!-- A JDBC driver would outlive its job on a session cluster. -->
                  <exclude>io.trino:*</exclude>
                  <exclude>org.xerial:sqlite-jdbc</exclude>
                  <!-- The Kafka broker. -->
                  <exclude>org.apache.kafka:kafka_*</exclude>
                  <exclude>org.apache.kafka:kafka-*coordinator*</exclude>
                  <exclude>org.apache.kafka:kafka-metadata</exclude>
                  <exclude>org.apache.kafka:kafka-raft</exclude>
                  <exclude>org.apache.kafka:kafka-server*</exclude>
                  <exclude>org.apache.kafka:kafka-storage*</exclude>
                  <exclude>org.apache.kafka:kafka-tools-api</exclude>
                  <exclude>org.scala-lang:*</exclude>
                  <exclude>com.typesafe.scala-logging:*</exclude>
                  <exclude>com.yammer.metrics:*</exclude>
                  <exclude>net.sf.jopt-simple:*</exclude>
                  <exclude>net.sourceforge.argparse4j:*</exclude>
                  <!-- The web server. -->
                  <exclude>io.tapelake:tapelake-console</exclude>
                  <exclude>io.javalin:*</exclude>
                  <exclude>org.eclipse.jetty*:*</exclude>
                  <exclude>org.jetbrains*:*</exclude>
                  <exclude>org.webjars*:*</exclude>
                  <exclude>org.ow2.asm:*</exclude>
                  <exclude>jakarta.*:*</exclude>
                </excludes>
              </artifactSet>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>META-INF/*.SF</exclude>
                    <exclude>META-INF/*.DSA</exclude>
                    <exclude>META-INF/*.RSA</exclude>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                    <exclude>**/module-info.class</exclude>
                  </excludes>
                </filter>
                <filter>
                  <!-- Its own copies of libraries that are here already, and native code for a client that is not used. -->
                  <artifact>org.apache.iceberg:iceberg-aws-bundle</artifact>
                  <excludes>
                    <exclude>com/**</exclude>
                    <exclude>org/checkerframework/**</exclude>
                    <exclude>linux/**</exclude>
                    <exclude>osx/**</exclude>
                    <exclude>windows/**</exclude>
                  </excludes>
                </filter>
              </filters>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                  <mainClass>io.tapelake.jobjar.Main</mainClass>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ApacheNoticeResourceTransformer">
                  <projectName>Tapelake</projectName>
                  <addHeader>false</addHeader>
                </transformer>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <executions>
          <!-- These need the shaded jar, so they run after `package`. -->
          <execution>
            <id>cluster</id>
            <phase>integration-test</phase>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <includes>
                <include>**/*IT.java</include>
              </includes>
              <environmentVariables>
                <AWS_EC2_METADATA_DISABLED>true</AWS_EC2_METADATA_DISABLED>
              </environmentVariables>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
