# Two images from an unpacked release archive, which is the build's context:
#   docker build -f deploy/compose/Dockerfile --target tapelake -t tapelake:0.1.0 .
#   docker build -f deploy/compose/Dockerfile --target flink -t tapelake-flink:0.1.0 .
# Both run as user 1000, as Trino's image does, so that all three can share private files.

FROM flink:2.1.1-scala_2.12-java17 AS flink
RUN useradd --non-unique --uid 1000 --home-dir /opt/flink tapelake \
 && mkdir -p plugins/s3 /var/lib/flink \
 && cp opt/flink-s3-fs-presto-*.jar plugins/s3/ \
 && chown -R 1000 conf log /var/lib/flink
COPY jobs/tapelake-jobs.jar /opt/tapelake/jobs/
USER 1000

FROM eclipse-temurin:17.0.17_10-jre-jammy AS tapelake
RUN useradd --uid 1000 --create-home tapelake \
 && mkdir -p /var/lib/tapelake /var/spool/tapelake /var/lib/trino/etc /var/lib/trino/plugin/tapelake \
 && chown -R 1000 /var/lib/tapelake /var/spool/tapelake /var/lib/trino
COPY lib /opt/tapelake/lib
COPY bin /opt/tapelake/bin
ENV PATH=/opt/tapelake/bin:$PATH TAPELAKE_HOME=/var/lib/tapelake TAPELAKE_JAVA_OPTS=-XX:MaxRAMPercentage=50
USER 1000
ENTRYPOINT ["tapelake"]
