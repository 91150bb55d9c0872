# Everything but the CRDs, so that `kubectl delete -k config/manager` leaves rules and configurations alone.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - namespace.yaml
  - ../rbac
  - deployment.yaml
  - services.yaml
  - ../webhook
