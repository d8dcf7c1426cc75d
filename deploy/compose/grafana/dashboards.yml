apiVersion: 1
providers:
  - name: tapelake
    type: file
    options:
      path: /etc/grafana/dashboards
