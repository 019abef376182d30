apiVersion: 1

apps:
  - type: turntree-agents-app
    org_id: 1
    disabled: false
