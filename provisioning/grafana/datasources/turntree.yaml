apiVersion: 1

datasources:
  - name: Turntree
    uid: turntree
    type: turntree-agents-datasource
    access: proxy
    # As Grafana's server sees it, not the browser.
    url: ${TURNTREE_URL}
    jsonData:
      httpHeaderName1: Authorization
    secureJsonData:
      httpHeaderValue1: Bearer ${TURNTREE_VIEWER_TOKEN}
