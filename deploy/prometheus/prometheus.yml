# A sample, for `tapelake metrics --port 9464` on the same machine.
rule_files:
  - alerts.yml

scrape_configs:
  - job_name: tapelake
    scrape_interval: 1m
    # Longer than status.timeout, so that a hung server is reported and the scrape does not fail.
    scrape_timeout: 45s
    static_configs:
      - targets: ["127.0.0.1:9464"]
