# For the alert rules, which need a data source that runs in Grafana's server.
apiVersion: 1

datasources:
  - name: Turntree SQL
    uid: turntree-sql
    type: grafana-clickhouse-datasource
    access: proxy
    jsonData:
      host: ${TURNTREE_SQL_HOST}
      port: 9000
      protocol: native
      username: grafana
      defaultDatabase: turntree
    secureJsonData:
      password: ${TURNTREE_SQL_PASSWORD}
