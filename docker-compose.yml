# Start:      docker compose up -d
# Passwords:  docker compose run --rm secrets show
# Ports are on loopback unless TURNTREE_BIND names another address. See docs/grafana.md.
name: turntree

services:
  secrets:
    build: { context: ., target: collector }
    entrypoint: [node, provisioning/compose/secrets.mjs, /secrets]
    command: []
    network_mode: none
    healthcheck: { disable: true }
    volumes:
      - secrets:/secrets/all
      - clickhouse-secrets:/secrets/clickhouse
      - collector-secrets:/secrets/collector
      - grafana-secrets:/secrets/grafana

  clickhouse:
    image: clickhouse/clickhouse-server:26.8.15.10
    restart: unless-stopped
    depends_on:
      secrets: { condition: service_completed_successfully }
    entrypoint: [sh, -c, '. /run/turntree/env && exec /entrypoint.sh']
    environment:
      # The image creates this user in place of `default`.
      CLICKHOUSE_USER: turntree
    ulimits:
      nofile: { soft: 262144, hard: 262144 }
    volumes:
      - clickhouse-data:/var/lib/clickhouse
      - clickhouse-secrets:/run/turntree:ro
      - ./provisioning/clickhouse/grafana-user.xml:/etc/clickhouse-server/users.d/grafana-user.xml:ro
    healthcheck:
      test: [CMD, wget, -q, --spider, 'http://127.0.0.1:8123/ping']
      interval: 5s
      start_period: 60s

  collector:
    build: { context: ., target: collector }
    restart: unless-stopped
    depends_on:
      clickhouse: { condition: service_healthy }
    # Any other TURNTREE_* setting can go in this file.
    env_file:
      - { path: .env, required: false }
    environment:
      TURNTREE_CLICKHOUSE_URL: http://turntree@clickhouse:8123/turntree
      TURNTREE_HOST: 0.0.0.0
      TURNTREE_PORT: 4318
      TURNTREE_GRPC_PORT: 4317
    ports:
      - ${TURNTREE_BIND:-127.0.0.1}:${TURNTREE_PORT:-4318}:4318
      - ${TURNTREE_BIND:-127.0.0.1}:${TURNTREE_GRPC_PORT:-4317}:4317
    volumes:
      - collector-data:/data
      - collector-secrets:/run/turntree:ro
    cap_drop: [ALL]
    security_opt: ['no-new-privileges:true']
    stop_grace_period: 30s

  grafana:
    build: { context: ., target: grafana }
    restart: unless-stopped
    depends_on:
      collector: { condition: service_healthy }
    entrypoint: [sh, -c, '. /run/turntree/env && exec /run.sh']
    environment:
      GF_PLUGINS_ALLOW_LOADING_UNSIGNED_PLUGINS: turntree-agents-app,turntree-agents-datasource,turntree-waterfall-panel
      GF_PLUGINS_PREINSTALL_SYNC: grafana-clickhouse-datasource@4.20.0
      # Links in alerts start with this.
      GF_SERVER_ROOT_URL: ${GRAFANA_URL:-http://localhost:${GRAFANA_PORT:-3000}/}
      GF_ANALYTICS_REPORTING_ENABLED: 'false'
      GF_ANALYTICS_CHECK_FOR_UPDATES: 'false'
      GF_ANALYTICS_CHECK_FOR_PLUGIN_UPDATES: 'false'
      TURNTREE_URL: http://collector:4318
      TURNTREE_SQL_HOST: clickhouse
    ports:
      - ${TURNTREE_BIND:-127.0.0.1}:${GRAFANA_PORT:-3000}:3000
    volumes:
      - grafana-data:/var/lib/grafana
      - grafana-secrets:/run/turntree:ro
      - ./provisioning/grafana:/etc/grafana/provisioning:ro
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, 'http://127.0.0.1:3000/api/health']
      interval: 10s
      start_period: 120s

volumes:
  secrets:
  clickhouse-data:
  clickhouse-secrets:
  collector-data:
  collector-secrets:
  grafana-data:
  grafana-secrets:
