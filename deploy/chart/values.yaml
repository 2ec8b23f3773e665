# Required: image.repository, kafka.bootstrap, and a Secret. docs/guides/run-on-kubernetes.md in the repository is the manual.

image:
  # Where you pushed what deploy/Dockerfile builds.
  repository: ""
  # By default the chart's appVersion. A digest (sha256:…) takes its place.
  tag: ""
  digest: ""
  pullPolicy: IfNotPresent
  # Names of Secrets.
  pullSecrets: []

# Keys of Secrets that you made in the release's namespace. Each goes only to the services that use it.
secrets:
  secretKey: {name: runjury, key: secret-key}
  # While the key is rotated.
  otherSecretKey: {name: runjury, key: other-secret-key, optional: true}
  databaseUrl: {name: runjury, key: database-url}
  # With SASL only.
  kafkaUsername: {name: runjury, key: kafka-username}
  kafkaPassword: {name: runjury, key: kafka-password}
  # For calls to public hosts, in a network whose only way out is a proxy.
  proxyUrl: {name: runjury, key: proxy-url, optional: true}
  bootstrapAdmin: {name: runjury, key: bootstrap-admin, optional: true}
  bootstrapKey: {name: runjury, key: bootstrap-key, optional: true}
  smtpUrl: {name: runjury, key: smtp-url, optional: true}
  appriseUrls: {name: runjury, key: apprise-urls, optional: true}
  outcomesOtlpHeaders: {name: runjury, key: outcomes-otlp-headers, optional: true}

kafka:
  # host:port, separated by commas. KEDA connects from its own namespace, so write names in full.
  bootstrap: ""
  # PLAINTEXT, SSL, SASL_PLAINTEXT or SASL_SSL.
  securityProtocol: PLAINTEXT
  # PLAIN, SCRAM-SHA-256, SCRAM-SHA-512 or OAUTHBEARER.
  saslMechanism: SCRAM-SHA-512
  # For OAUTHBEARER: a tokenUrl, with the user and password as the client, or a tokenFile that you mount.
  oauth: {tokenUrl: "", scope: "", tokenFile: "", extensions: ""}
  # A Secret with the brokers' certificate authority. Without a name, the image's authorities are trusted.
  ca: {name: "", key: ca.crt}
  # A Secret with Runjury's own certificate, for mutual TLS.
  clientCertificate: {name: "", certKey: tls.crt, keyKey: tls.key}
  topicPrefix: runjury
  # Of new topics. No more replicas than this can read one.
  partitions: 6
  # That each topic must have. 0 means 3, or 1 on a cluster of one broker.
  replicas: 0

database:
  # For each pod. An upgrade can double the 16 pods, and PostgreSQL allows 97 by default.
  connections: 3
  # A Secret with the server's certificate authority. With a name, sslmode is verify-full unless the URL has its own.
  ca: {name: "", key: ca.crt}

# Where people reach Runjury. By default the Ingress's address.
publicUrl: ""
# The private ranges in which agents, models and identity providers may be called.
allowedNetworks: []
# A Secret with a further authority that may vouch for those.
outsideCa: {name: "", key: ca.crt}
# Any other variable that is no secret, for every pod. For example RUNJURY_MAX_STEPS or OTEL_EXPORTER_OTLP_ENDPOINT.
settings: {}

shutdown:
  # A pod that is to stop serves on for this long, until the cluster has stopped sending it requests.
  delaySeconds: 5
  # Then open requests and streams get this long.
  seconds: 30

# For every service, and as far as it applies for the migration.
defaults:
  replicas: 2
  # With autoscaling, `replicas` is the least and this is the most.
  maxReplicas: 6
  # Of the disruption budget.
  maxUnavailable: 1
  resources:
    requests: {cpu: 100m, memory: 256Mi}
    limits: {memory: 1Gi}
  # /tmp, the only place that can be written to.
  tmpSize: 1Gi
  # One that exists before the release does. No token is mounted, since Runjury never calls Kubernetes.
  serviceAccountName: ""
  priorityClassName: ""
  podLabels: {}
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}
  # Replicas are spread over these where the cluster allows.
  spreadOver: [kubernetes.io/hostname, topology.kubernetes.io/zone]
  extraEnv: []
  extraVolumes: []
  extraVolumeMounts: []

# What differs from `defaults`, by service or for `migrate`. Maps are merged, and lists are replaced.
services:
  gateway:
    resources:
      requests: {cpu: 500m}

# On OpenShift, set the three ids to null.
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  seccompProfile: {type: RuntimeDefault}

migration:
  # Helm's own --timeout must be as long.
  timeoutSeconds: 300

ingress:
  enabled: false
  host: ""
  className: ""
  # A Secret of type kubernetes.io/tls.
  tlsSecret: ""
  # Any controller must pass streams on unbuffered, wait for slow agents, and take bodies of 32 MiB.
  annotations:
    nginx.ingress.kubernetes.io/proxy-buffering: "off"
    nginx.ingress.kubernetes.io/proxy-read-timeout: "900"
    nginx.ingress.kubernetes.io/proxy-body-size: 32m

networkPolicy:
  enabled: true
  # Peers that may reach the gateway and the console. None means anybody.
  clients: []
  # Peers that may reach the metrics port.
  scrapers:
    - namespaceSelector: {}
  # Lists of egress rules. Calls between the services need none.
  egress:
    enabled: false
    # For every pod. Add your OTLP collector.
    common:
      - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
    # Kafka, its OAuth token address, and PostgreSQL. For every pod but the console's.
    stores: []
    # Agents, models, tools, identity providers, mail, Slack and the proxy. For the services that call them.
    outside: []

# Needs KEDA, and the metrics server for the CPU.
autoscaling:
  enabled: false
  # Each is a target for one replica: records not yet read, jobs that wait, and the percentage of the CPU requested.
  # A batch of turns counts as 25 records.
  lag: 1000
  jobs: 256
  cpu: 200
  # A Prometheus that scrapes this release. Without it, the judge and the orchestrator do not scale on their jobs.
  prometheusUrl: ""

# The first two need the Prometheus Operator. Each takes the labels by which it is discovered.
monitoring:
  serviceMonitor:
    enabled: false
    labels: {}
    interval: 30s
  alerts:
    enabled: false
    labels: {}
    # Names of those that you replace with your own.
    without: []
  dashboard:
    enabled: false
    labels: {grafana_dashboard: "1"}
