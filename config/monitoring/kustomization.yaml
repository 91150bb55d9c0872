# Needs the Prometheus operator. Prometheus's ServiceAccount needs the ClusterRole ecrmux-metrics-reader.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: ecrmux-system
resources:
  - service_monitor.yaml
  - alerts.yaml
configMapGenerator:
  - name: ecrmux-dashboard
    files: [ecrmux.json=dashboard.json]
    options:
      disableNameSuffixHash: true
      labels:
        grafana_dashboard: "1"
