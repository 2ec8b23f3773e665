# Runjury's services on one machine, with Kafka, PostgreSQL and a mail catcher. See docs/operations.md.
#   deploy/new-env.sh && docker compose up --build --wait
name: runjury

x-stores: &stores
  RUNJURY_DATABASE_URL: postgresql://runjury:${POSTGRES_PASSWORD:?run deploy/new-env.sh}@postgres:5432/runjury
  RUNJURY_KAFKA_BOOTSTRAP: kafka:19092

x-links: &links
  RUNJURY_PUBLIC_URL: ${RUNJURY_PUBLIC_URL:-http://127.0.0.1:${CONSOLE_PORT:-8080}}

x-settings: &settings
  <<: [*stores, *links]
  RUNJURY_SECRET_KEY: ${RUNJURY_SECRET_KEY:?run deploy/new-env.sh}
  RUNJURY_OTHER_SECRET_KEY: ${RUNJURY_OTHER_SECRET_KEY:-}
  # What host.docker.internal usually is on Linux and in Docker Desktop. The other containers stay out of reach.
  RUNJURY_ALLOWED_NETWORKS: ${RUNJURY_ALLOWED_NETWORKS:-172.17.0.1,192.168.65.254}
  RUNJURY_REGISTRY_URL: http://registry:8000
  RUNJURY_ORCHESTRATOR_URL: http://orchestrator:8000
  RUNJURY_INGEST_URL: http://ingest:8000
  RUNJURY_JUDGE_URL: http://judge:8000
  RUNJURY_AGGREGATOR_URL: http://aggregator:8000
  RUNJURY_ALERTING_URL: http://alerting:8000

x-container: &container
  image: runjury
  env_file: [{path: runjury.env, required: false}]
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-service: &service
  <<: *container
  # `migrate` builds it.
  pull_policy: never
  environment: *settings
  extra_hosts: ["host.docker.internal:host-gateway"]
  depends_on:
    migrate: {condition: service_completed_successfully}
  restart: unless-stopped
  # 30 s for open requests, and 25 s to hand back jobs and leave Kafka.
  stop_grace_period: 55s
  healthcheck:
    test:
      - CMD
      - python
      - -c
      - >-
        from http.client import HTTPConnection;
        c = HTTPConnection('127.0.0.1:8000'); c.request('GET', '/readyz'); exit(c.getresponse().status != 200)
    interval: 30s
    timeout: 10s
    start_period: 2m
    start_interval: 2s

services:
  gateway:
    <<: *service
    command: service gateway --host 0.0.0.0 --port 8000 --metrics-port 9090
    ports: ["127.0.0.1:${GATEWAY_PORT:-8000}:8000", "127.0.0.1:${GRPC_PORT:-4317}:4317"]

  console:
    <<: *service
    command: service console --host 0.0.0.0 --port 8000 --metrics-port 9090
    environment:
      <<: *links
      RUNJURY_GATEWAY_URL: http://gateway:8000
    ports: ["127.0.0.1:${CONSOLE_PORT:-8080}:8000"]

  registry:
    <<: *service
    command: service registry --host 0.0.0.0 --port 8000 --metrics-port 9090
    environment:
      <<: *settings
      RUNJURY_BOOTSTRAP_ADMIN: ${RUNJURY_BOOTSTRAP_ADMIN:?run deploy/new-env.sh}
      RUNJURY_BOOTSTRAP_KEY: ${RUNJURY_BOOTSTRAP_KEY:-}

  orchestrator:
    <<: *service
    command: service orchestrator --host 0.0.0.0 --port 8000 --metrics-port 9090

  ingest:
    <<: *service
    command: service ingest --host 0.0.0.0 --port 8000 --metrics-port 9090

  evaluator:
    <<: *service
    command: service evaluator --host 0.0.0.0 --port 8000 --metrics-port 9090

  judge:
    <<: *service
    command: service judge --host 0.0.0.0 --port 8000 --metrics-port 9090

  aggregator:
    <<: *service
    command: service aggregator --host 0.0.0.0 --port 8000 --metrics-port 9090

  alerting:
    <<: *service
    command: service alerting --host 0.0.0.0 --port 8000 --metrics-port 9090
    environment:
      <<: *settings
      RUNJURY_SMTP_URL: ${RUNJURY_SMTP_URL:-smtp://mailpit:1025?from=runjury@example.com}

  migrate:
    <<: *container
    build:
      context: .
      dockerfile: deploy/Dockerfile
      args: {EXTRAS: "${EXTRAS:-}", TORCH_INDEX: "${TORCH_INDEX:-}"}
    pull_policy: build
    command: migrate
    environment: *stores
    depends_on:
      kafka: {condition: service_healthy}
      postgres: {condition: service_healthy}

  kafka:
    image: apache/kafka:4.4.0
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: SERVICES://:19092,HOST://:9092,CONTROLLER://localhost:19093
      KAFKA_ADVERTISED_LISTENERS: SERVICES://kafka:19092,HOST://127.0.0.1:${KAFKA_PORT:-9092}
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: SERVICES:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: SERVICES
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:19093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
    ports: ["127.0.0.1:${KAFKA_PORT:-9092}:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    restart: unless-stopped
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-topics.sh, --bootstrap-server, "localhost:19092", --list]
      # Each check starts a JVM.
      interval: 2m
      timeout: 30s
      start_period: 2m
      start_interval: 3s

  postgres:
    image: postgres:18
    environment:
      POSTGRES_USER: runjury
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run deploy/new-env.sh}
    volumes: ["postgres:/var/lib/postgresql"]
    restart: unless-stopped
    healthcheck:
      # By TCP: the server that the image starts to set up a new database listens only on a socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, runjury]
      interval: 30s
      start_period: 1m
      start_interval: 1s

  mailpit:
    image: axllent/mailpit:v1.30.1
    command: --disable-version-check --smtp-disable-rdns
    ports: ["127.0.0.1:${MAILPIT_PORT:-8025}:8025"]
    restart: unless-stopped
    healthcheck:
      test: [CMD, /mailpit, readyz]
      interval: 30s
      start_period: 30s
      start_interval: 1s

volumes:
  kafka:
  postgres:
