image:
  repository: example/runjury
  digest: sha256:0000000000000000000000000000000000000000000000000000000000000000
  pullSecrets: [puller]
secrets:
  databaseUrl: {name: database-app, key: uri}
kafka:
  bootstrap: kafka-0.data:9093,kafka-1.data:9093
  securityProtocol: SASL_SSL
  saslMechanism: SCRAM-SHA-256
  ca: {name: kafka-ca}
  clientCertificate: {name: kafka-user, certKey: user.crt, keyKey: user.key}
  topicPrefix: staging
  replicas: 2
database:
  ca: {name: database-ca}
allowedNetworks: [10.0.0.0/8, "fd00::/8"]
outsideCa: {name: company-ca}
settings:
  RUNJURY_MAX_EVENT_BYTES: 8388608
  RUNJURY_TRACE_QUIET_SECONDS: 0.5
  RUNJURY_LOG_LEVEL: warning
shutdown: {seconds: 120}
defaults:
  serviceAccountName: workload
  podLabels: {team: quality}
  podAnnotations: {example.com/owner: quality}
  nodeSelector: {pool: general}
  tolerations: [{key: dedicated, operator: Exists}]
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/os, operator: In, values: [linux]}]}]
services:
  judge:
    maxReplicas: 12
    maxUnavailable: 50%
    resources: {limits: {memory: 2Gi}}
    extraEnv:
      - {name: RUNJURY_LOG_LEVEL, value: debug}
      - {name: RUNJURY_EMBEDDING_MODEL, value: /models/small}
    extraVolumes: [{name: models, persistentVolumeClaim: {claimName: models}}]
    extraVolumeMounts: [{name: models, mountPath: /models, readOnly: true}]
  migrate:
    podAnnotations: {sidecar.istio.io/inject: "false"}
ingress: {enabled: true, host: runjury.example.com, className: nginx, tlsSecret: runjury-tls}
networkPolicy:
  clients: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: ingress}}}]
  scrapers: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: monitoring}}}]
  egress:
    enabled: true
    stores: [{ports: [{port: 9093}, {port: 5432}]}]
    outside: [{ports: [{port: 443}]}]
autoscaling: {enabled: true, prometheusUrl: "http://prometheus.monitoring:9090"}
monitoring:
  serviceMonitor: {enabled: true, labels: {release: prometheus}}
  alerts: {enabled: true, labels: {release: prometheus}, without: [RunjuryOverloaded]}
  dashboard: {enabled: true}
