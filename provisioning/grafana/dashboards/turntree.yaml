# The files in json/ are generated: edit scripts/dashboards/ and run `npm run build:dashboards`.
apiVersion: 1
providers:
  - name: turntree
    type: file
    folder: Turntree
    options:
      path: /etc/grafana/provisioning/dashboards/json
