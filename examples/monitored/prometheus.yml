# prometheus --config.file=examples/monitored/prometheus.yml --web.listen-address=127.0.0.1:9090
global:
  scrape_interval: 1s
  evaluation_interval: 5s
rule_files:
  - ../../monitoring/alerts.yml
scrape_configs:
  - job_name: monitored
    static_configs:
      - targets: ["127.0.0.1:9464"]
