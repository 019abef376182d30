FROM node:22.22.0-bookworm-slim AS node

FROM node AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build

FROM node AS dependencies
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --omit=dev --ignore-scripts

# Grafana with the plugin, which stands outside the data volume so that a new image brings a new plugin.
FROM grafana/grafana:13.2.3 AS grafana
ENV GF_PATHS_PLUGINS=/opt/grafana-plugins
USER root
RUN mkdir /opt/grafana-plugins && chown 472:0 /opt/grafana-plugins
COPY --from=build /app/grafana-plugin/dist /opt/grafana-plugins/turntree-agents-app
USER 472

FROM node AS collector
WORKDIR /app
COPY --from=dependencies /app/node_modules node_modules
COPY --from=build /app/package.json ./
COPY --from=build /app/dist dist
COPY --from=build /app/grafana-plugin/dist grafana-plugin/dist
COPY --from=build /app/grafana-plugin/host/dist grafana-plugin/host/dist
COPY --from=build /app/schema/migrations schema/migrations
COPY --from=build /app/tests/fixtures/recordings tests/fixtures/recordings
COPY --from=build /app/provisioning/compose provisioning/compose
# The command reads the stack's secrets itself, so that it also has them under `docker compose exec`.
# A new volume takes the owner of the folder that it is mounted on.
RUN printf '%s\n' '#!/bin/sh' '[ -f /run/turntree/env ] && . /run/turntree/env' \
      'exec node /app/dist/turntree.js "$@"' > /usr/local/bin/turntree \
  && chmod 755 /usr/local/bin/turntree \
  && install -d -o node -g node -m 700 /data /secrets/all \
  && install -d -o node -g node /secrets/clickhouse /secrets/collector /secrets/grafana
USER 1000:1000
ENV TURNTREE_HOST=0.0.0.0 TURNTREE_DATA_DIR=/data
EXPOSE 4317 4318
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.TURNTREE_PORT || 4318}/healthz`).then((reply) => process.exit(reply.ok ? 0 : 1))"]
ENTRYPOINT ["turntree"]
CMD ["serve"]
