# Kafka, PostgreSQL and the three agents on one machine. See docs/deployment.md.
name: namesakes

x-namesakes: &namesakes
  build:
    context: .
    dockerfile: deploy/Dockerfile
  environment: &settings
    NAMESAKES_DB: postgresql://namesakes@postgres:5432/namesakes
    PGPASSWORD: &password ${POSTGRES_PASSWORD:-namesakes}
    NAMESAKES_KAFKA: kafka:19092
    NAMESAKES_INPUT_TOPIC: ${NAMESAKES_INPUT_TOPIC:-crawl.pages}
    NAMESAKES_FORMAT: ${NAMESAKES_FORMAT:-}
    NAMESAKES_METHOD: ${NAMESAKES_METHOD:-}
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-agent: &agent
  <<: *namesakes
  environment:
    <<: *settings
    NAMESAKES_METRICS_PORT: 9464
  depends_on:
    init:
      condition: service_completed_successfully
  healthcheck:
    test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:9464/live')"]
    interval: 30s
    start_period: 30s
  restart: unless-stopped
  stop_grace_period: 30s

services:
  kafka:
    image: apache/kafka:4.1.1
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:19093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_INTER_BROKER_LISTENER_NAME: COMPOSE
      KAFKA_LISTENERS: COMPOSE://:19092,HOST://:9092,CONTROLLER://localhost:19093
      KAFKA_ADVERTISED_LISTENERS: COMPOSE://kafka:19092,HOST://127.0.0.1:${KAFKA_PORT:-9092}
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: COMPOSE:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false" # a topic made that way would refuse pages over 1 MB
      KAFKA_OFFSETS_TOPIC_NUM_PARTITIONS: 3
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
    ports: ["127.0.0.1:${KAFKA_PORT:-9092}:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-cluster.sh, cluster-id, --bootstrap-server, "kafka:19092"]
      interval: 15s
      timeout: 15s
      start_period: 60s
    restart: unless-stopped

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: namesakes
      POSTGRES_DB: namesakes
      POSTGRES_PASSWORD: *password
    ports: ["127.0.0.1:${POSTGRES_PORT:-5432}:5432"]
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, because the server that the image runs while it sets up answers only on a socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, namesakes]
      interval: 5s
      start_period: 30s
    restart: unless-stopped

  init:
    <<: *namesakes
    command: [init]
    depends_on:
      kafka:
        condition: service_healthy
      postgres:
        condition: service_healthy

  extractor:
    <<: *agent
    command: [worker, extractor]

  weighter:
    <<: *agent
    command: [worker, weighter]

  clusterer:
    <<: *agent
    command: [worker, clusterer]

  # Inside a container it must listen on every interface, so it starts only with a token.
  web:
    <<: *namesakes
    profiles: [web]
    command: [serve, --host, 0.0.0.0]
    environment:
      <<: *settings
      NAMESAKES_TOKEN: ${NAMESAKES_TOKEN:-}
    ports: ["127.0.0.1:${WEB_PORT:-8000}:8000"]
    depends_on:
      init:
        condition: service_completed_successfully
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/health')"]
    restart: unless-stopped

volumes:
  kafka:
  postgres:
