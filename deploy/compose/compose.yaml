# The whole stack on one machine. In an unpacked release archive:
#   ./init && docker compose up --build -d
# Kafka, Flink and Prometheus ask for no password, so their ports are not published.
name: tapelake

x-settings: &settings
  # Only `prepare` is given Polaris's administrator.
  POLARIS_ADMIN: withheld
  S3_SECRET: ${S3_SECRET:?Run ./init}
  TRINO_PASSWORD: ${TRINO_PASSWORD:?Run ./init}
  MASK_SECRET: ${MASK_SECRET:?Run ./init}
  CONSOLE_SECRET: ${CONSOLE_SECRET:?Run ./init}
  AWS_EC2_METADATA_DISABLED: "true"

x-home: &home home:/var/lib/tapelake
x-file: &file ./tapelake.properties:/var/lib/tapelake/tapelake.properties:ro

x-tapelake: &tapelake
  image: tapelake:0.1.0
  pull_policy: never
  restart: unless-stopped
  init: true
  mem_limit: 2g
  environment: *settings
  volumes: [*home, *file]
  depends_on:
    prepare: { condition: service_completed_successfully }
    kafka: { condition: service_healthy }

x-flink: &flink
  image: tapelake-flink:0.1.0
  pull_policy: never
  restart: unless-stopped
  environment:
    AWS_EC2_METADATA_DISABLED: "true"
    FLINK_PROPERTIES: |
      jobmanager.rpc.address: jobmanager
      jobmanager.memory.process.size: 2g
      jobmanager.memory.jvm-metaspace.size: 512m
      taskmanager.memory.process.size: 4g
      taskmanager.memory.jvm-metaspace.size: 512m
      taskmanager.memory.managed.fraction: 0.2
      taskmanager.numberOfTaskSlots: 6
  volumes: ["flink:/var/lib/flink"]

x-database: &database
  POLARIS_PERSISTENCE_TYPE: relational-jdbc
  QUARKUS_DATASOURCE_JDBC_URL: jdbc:postgresql://postgres:5432/polaris
  QUARKUS_DATASOURCE_USERNAME: polaris
  QUARKUS_DATASOURCE_PASSWORD: ${POSTGRES_PASSWORD:?Run ./init}

x-patience: &patience { interval: 10s, timeout: 10s, retries: 30 }

services:
  kafka:
    image: apache/kafka:4.2.0
    restart: unless-stopped
    environment:
      KAFKA_NODE_ID: "1"
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      # With no replica, only the disk keeps an acknowledged record through a power cut.
      KAFKA_LOG_FLUSH_INTERVAL_MESSAGES: "1"
      KAFKA_ADD_PARTITIONS_TO_TXN_RETRY_BACKOFF_MS: "2"
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: "1"
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: "1"
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: "1"
    volumes: ["kafka:/var/lib/kafka/data"]
    healthcheck:
      <<: *patience
      test: [CMD, nc, -z, localhost, "9092"]

  store:
    image: chrislusf/seaweedfs:4.18
    restart: unless-stopped
    # Its other servers ask for no key, so only S3 listens beyond the container.
    command: server -ip=127.0.0.1 -ip.bind=127.0.0.1 -s3 -s3.ip.bind=0.0.0.0 -s3.port.iceberg=0 -master.volumePreallocate=false
    environment: &keys
      AWS_ACCESS_KEY_ID: tapelake
      AWS_SECRET_ACCESS_KEY: ${S3_SECRET:?Run ./init}
    volumes: ["store:/data"]
    healthcheck:
      <<: *patience
      test: [CMD, wget, -qO-, "http://127.0.0.1:8333/healthz"]

  postgres:
    image: postgres:17.7
    restart: unless-stopped
    environment:
      POSTGRES_USER: polaris
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Run ./init}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      <<: *patience
      test: [CMD, pg_isready, --host=127.0.0.1, --username=polaris]

  polaris-bootstrap:
    image: apache/polaris-admin-tool:1.7.0
    command: [bootstrap, --credentials-file=/polaris-root.yaml]
    environment: *database
    configs: [polaris-root.yaml]
    depends_on:
      postgres: { condition: service_healthy }

  polaris:
    image: apache/polaris:1.7.0
    restart: unless-stopped
    mem_limit: 1g
    environment:
      <<: [*database, *keys]
      AWS_REGION: us-east-1
      AWS_EC2_METADATA_DISABLED: "true"
      # By default each start makes a new key, and every token is lost.
      POLARIS_AUTHENTICATION_TOKEN_BROKER_TYPE: symmetric-key
      POLARIS_AUTHENTICATION_TOKEN_BROKER_SYMMETRIC_KEY_SECRET: ${POLARIS_TOKEN_SECRET:?Run ./init}
      # The jobs ask several times a second.
      QUARKUS_HTTP_ACCESS_LOG_ENABLED: "false"
    depends_on:
      polaris-bootstrap: { condition: service_completed_successfully }
      store: { condition: service_healthy }
    healthcheck:
      <<: *patience
      test: [CMD, curl, --fail, "http://localhost:8182/q/health/ready"]

  prepare:
    <<: *tapelake
    build: { context: ../.., dockerfile: deploy/compose/Dockerfile, target: tapelake }
    restart: "no"
    entrypoint: [sh, /etc/compose/prepare]
    environment:
      <<: *settings
      POLARIS_ADMIN: root:${POLARIS_ROOT_SECRET:?Run ./init}
      TRINO_KEY_PASSWORD: ${TRINO_KEY_PASSWORD:?Run ./init}
    volumes:
      - *home
      - *file
      - ./prepare:/etc/compose/prepare:ro
      - ./trino/lake.properties:/etc/compose/lake.properties:ro
      - trino-etc:/var/lib/trino/etc
      - trino-plugin:/var/lib/trino/plugin/tapelake
      - trino-audit:/var/spool/tapelake
    depends_on:
      polaris: { condition: service_healthy }

  trino:
    image: trinodb/trino:483
    restart: unless-stopped
    mem_limit: 4g
    ports: ["127.0.0.1:8443:8443"]
    environment:
      S3_SECRET: ${S3_SECRET:?Run ./init}
      TRINO_INTERNAL_SECRET: ${TRINO_INTERNAL_SECRET:?Run ./init}
      TRINO_KEY_PASSWORD: ${TRINO_KEY_PASSWORD:?Run ./init}
      AWS_EC2_METADATA_DISABLED: "true"
    volumes:
      - ./trino/config.properties:/etc/trino/config.properties:ro
      - trino-etc:/etc/tapelake:ro
      - trino-plugin:/usr/lib/trino/plugin/tapelake:ro
      - trino-audit:/var/spool/tapelake
    depends_on:
      prepare: { condition: service_completed_successfully }

  audit:
    <<: *tapelake
    command: [audit, collect, --follow, /var/spool/tapelake]
    volumes: [*home, *file, "trino-audit:/var/spool/tapelake"]

  jobmanager:
    <<: *flink
    build: { context: ../.., dockerfile: deploy/compose/Dockerfile, target: flink }
    command: jobmanager

  taskmanager:
    <<: *flink
    command: taskmanager
    depends_on: [jobmanager]

  jobs:
    <<: *tapelake
    image: tapelake-flink:0.1.0
    entrypoint: [sh, /etc/compose/submit]
    volumes: [*home, *file, "flink:/var/lib/flink:ro", "./submit:/etc/compose/submit:ro"]
    depends_on:
      prepare: { condition: service_completed_successfully }
      kafka: { condition: service_healthy }
      taskmanager: { condition: service_started }

  feeds:
    <<: *tapelake
    command: [listen]
    volumes: [*home, *file, "./inbox:/inbox:ro"]

  maintenance:
    <<: *tapelake
    entrypoint: [sh, -c, "while :; do tapelake maintain --scheduled; sleep 60; done"]

  console:
    <<: *tapelake
    command: [console, serve]
    ports: ["127.0.0.1:8080:8080"]

  metrics:
    <<: *tapelake
    command: [metrics, --port=9464, --bind=0.0.0.0]

  # docker compose run --rm tapelake status
  tapelake:
    <<: *tapelake
    profiles: [commands]
    restart: "no"
    volumes: [*home, *file, "./inbox:/inbox:ro"]
    depends_on: []

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    volumes:
      - ./prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ../prometheus/alerts.yml:/etc/prometheus/alerts.yml:ro
      - prometheus:/prometheus

  grafana:
    image: grafana/grafana:12.3.1
    restart: unless-stopped
    ports: ["127.0.0.1:3000:3000"]
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?Run ./init}
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
    volumes:
      - ./grafana/source.yml:/etc/grafana/provisioning/datasources/tapelake.yml:ro
      - ./grafana/dashboards.yml:/etc/grafana/provisioning/dashboards/tapelake.yml:ro
      - ../grafana:/etc/grafana/dashboards:ro
      - grafana:/var/lib/grafana

configs:
  polaris-root.yaml:
    content: |
      POLARIS:
        client-id: root
        client-secret: "${POLARIS_ROOT_SECRET:?Run ./init}"

volumes:
  home:
  kafka:
  store:
  postgres:
  flink:
  trino-etc:
  trino-plugin:
  trino-audit:
  prometheus:
  grafana:
