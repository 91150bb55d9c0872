apiVersion: apps/v1
kind: Deployment
metadata:
  name: ecrmux
  namespace: ecrmux-system
  labels:
    app.kubernetes.io/name: ecrmux
spec:
  replicas: 2
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels:
      app.kubernetes.io/name: ecrmux
  template:
    metadata:
      labels:
        app.kubernetes.io/name: ecrmux
    spec:
      serviceAccountName: ecrmux
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: ecrmux
      containers:
        - name: ecrmux
          image: ecrmux:v0.1.0
          imagePullPolicy: IfNotPresent
          args:
            - --namespace=ecrmux-system
            - --leader-elect=true
            - --webhook-bind-address=:9443
            - --metrics-bind-address=:8443
            - --health-probe-bind-address=:8081
            - --shutdown-delay=5s
          ports:
            - {name: webhook, containerPort: 9443}
            - {name: metrics, containerPort: 8443}
            - {name: probes, containerPort: 8081}
          livenessProbe:
            httpGet: {path: /healthz, port: probes}
            periodSeconds: 20
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: probes}
            periodSeconds: 5
            timeoutSeconds: 5
          resources:
            requests: {cpu: 50m, memory: 96Mi}
            limits: {memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          terminationMessagePolicy: FallbackToLogsOnError
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: ecrmux
  namespace: ecrmux-system
  labels:
    app.kubernetes.io/name: ecrmux
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: ecrmux
