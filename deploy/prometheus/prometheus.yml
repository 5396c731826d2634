rule_files: [alerts.yml]

scrape_configs:
  - job_name: krigd
    static_configs:
      - targets: ["127.0.0.1:8951"]
    # If the daemon has tokens, use a copy of its --read-token-file:
    # authorization: {credentials_file: /etc/prometheus/krigd-token}
