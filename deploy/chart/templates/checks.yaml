{{- /* Renders nothing. These are the mistakes for which the schema's words would not say what to do. */}}
{{- with .Values }}
{{- if not .image.repository }}
{{- fail "image.repository is required: build deploy/Dockerfile, and push it to a registry of yours" }}
{{- end }}
{{- if not .kafka.bootstrap }}
{{- fail "kafka.bootstrap is required: your brokers, as host:port separated by commas" }}
{{- end }}
{{- if and (or .kafka.ca.name .kafka.clientCertificate.name) (not (hasSuffix "SSL" .kafka.securityProtocol)) }}
{{- fail "kafka.ca and kafka.clientCertificate need kafka.securityProtocol SSL or SASL_SSL" }}
{{- end }}
{{- if and .autoscaling.enabled (eq .kafka.saslMechanism "OAUTHBEARER") }}
{{- fail "autoscaling.enabled needs another kafka.saslMechanism: the chart cannot give KEDA a token" }}
{{- end }}
{{- if and .ingress.enabled (not .ingress.host) }}
{{- fail "ingress.host is required with ingress.enabled" }}
{{- end }}
{{- if and .networkPolicy.egress.enabled (not .networkPolicy.egress.stores) }}
{{- fail "networkPolicy.egress.stores is required with egress.enabled: without it no pod reaches Kafka or PostgreSQL" }}
{{- end }}
{{- range $name, $_ := .settings }}
{{- if regexMatch "^RUNJURY_((OTHER_)?SECRET_KEY|DATABASE_URL|PROXY_URL|KAFKA_(USERNAME|PASSWORD)|BOOTSTRAP_.*|SMTP_URL|APPRISE_URLS|OUTCOMES_OTLP_HEADERS)$" $name }}
{{- fail (printf "settings.%s is a secret: put it in a Secret, and name that under `secrets`" $name) }}
{{- else if regexMatch "^RUNJURY_(KAFKA_.*|TOPIC_PREFIX|SHUTDOWN_SECONDS)$" $name }}
{{- fail (printf "settings.%s has a value of its own, under `kafka` or `shutdown`, which other parts of the chart follow" $name) }}
{{- end }}
{{- end }}
{{- end }}
