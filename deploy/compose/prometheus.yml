rule_files:
  - alerts.yml

scrape_configs:
  - job_name: tapelake
    scrape_interval: 1m
    scrape_timeout: 45s
    static_configs:
      - targets: ["metrics:9464"]
