rule_files: [rules.yml]

scrape_configs:
  - job_name: turntree
    authorization:
      # A copy of the viewer token, beside this file.
      credentials_file: viewer-token
    static_configs:
      - targets: ['127.0.0.1:4318']
