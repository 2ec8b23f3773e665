{{/* The files that Secrets provide, by the variable that names each. */}}
{{- define "runjury.certificates" }}
{{- if not .wiring.stateless }}
{{- with .root.Values.kafka.ca }}{{ if .name }}
RUNJURY_KAFKA_CA_FILE: {{ dict "name" .name "key" .key "path" "kafka-ca.crt" | toJson }}
{{- end }}{{ end }}
{{- with .root.Values.kafka.clientCertificate }}{{ if .name }}
RUNJURY_KAFKA_CERT_FILE: {{ dict "name" .name "key" .certKey "path" "kafka.crt" | toJson }}
RUNJURY_KAFKA_KEY_FILE: {{ dict "name" .name "key" .keyKey "path" "kafka.key" | toJson }}
{{- end }}{{ end }}
{{- with .root.Values.outsideCa }}{{ if and .name $.wiring.outside }}
RUNJURY_CA_FILE: {{ dict "name" .name "key" .key "path" "outside-ca.crt" | toJson }}
{{- end }}{{ end }}
{{- with .root.Values.database.ca }}{{ if .name }}
PGSSLROOTCERT: {{ dict "name" .name "key" .key "path" "database-ca.crt" | toJson }}
{{- end }}{{ end }}
{{- end }}
{{- end }}

{{/* The variables that are no secrets. */}}
{{- define "runjury.variables" }}
{{- $values := .root.Values }}
RUNJURY_SHUTDOWN_SECONDS: {{ $values.shutdown.seconds }}
RUNJURY_PUBLIC_URL: {{ include "runjury.publicUrl" .root | quote }}
{{- range .wiring.calls }}
RUNJURY_{{ upper . }}_URL: http://{{ include "runjury.name" $.root }}-{{ . }}:8000
{{- end }}
{{- if not .wiring.stateless }}
RUNJURY_ALLOWED_NETWORKS: {{ join "," $values.allowedNetworks | quote }}
RUNJURY_DATABASE_CONNECTIONS: {{ $values.database.connections }}
PGSSLMODE: {{ empty $values.database.ca.name | ternary "" "verify-full" | quote }}
RUNJURY_KAFKA_BOOTSTRAP: {{ quote $values.kafka.bootstrap }}
RUNJURY_KAFKA_SECURITY_PROTOCOL: {{ $values.kafka.securityProtocol }}
RUNJURY_KAFKA_SASL_MECHANISM: {{ $values.kafka.saslMechanism }}
{{- with $values.kafka.oauth }}
RUNJURY_KAFKA_TOKEN_URL: {{ quote .tokenUrl }}
RUNJURY_KAFKA_TOKEN_SCOPE: {{ quote .scope }}
RUNJURY_KAFKA_TOKEN_FILE: {{ quote .tokenFile }}
RUNJURY_KAFKA_SASL_EXTENSIONS: {{ quote .extensions }}
{{- end }}
RUNJURY_KAFKA_REPLICAS: {{ $values.kafka.replicas | default "" | quote }}
RUNJURY_KAFKA_PARTITIONS: {{ $values.kafka.partitions }}
RUNJURY_TOPIC_PREFIX: {{ quote $values.kafka.topicPrefix }}
{{- end }}
{{- range $variable, $file := include "runjury.certificates" . | fromYaml }}
{{ $variable }}: /etc/runjury/{{ $file.path }}
{{- end }}
{{- end }}

{{/* A container's `env`. It is in the pod and not in a ConfigMap, so that a change replaces the pods. */}}
{{- define "runjury.environment" }}
{{- $values := .root.Values }}
{{- $env := dict }}
{{- range $name, $value := mergeOverwrite (include "runjury.variables" . | fromYaml) $values.settings }}
  {{- /* `toString` would write a large number with an exponent. */}}
  {{- with kindIs "string" $value | ternary $value (toJson $value) }}
    {{- $_ := set $env $name (dict "name" $name "value" .) }}
  {{- end }}
{{- end }}
{{- $secrets := .wiring.secrets | default list }}
{{- if not .wiring.stateless }}
  {{- $secrets = append $secrets "databaseUrl" }}
  {{- if has "secretKey" $secrets }}{{ $secrets = append $secrets "otherSecretKey" }}{{ end }}
  {{- if .wiring.outside }}{{ $secrets = append $secrets "proxyUrl" }}{{ end }}
  {{- if and (hasPrefix "SASL" $values.kafka.securityProtocol) (not $values.kafka.oauth.tokenFile) }}
    {{- $secrets = concat $secrets (list "kafkaUsername" "kafkaPassword") }}
  {{- end }}
{{- end }}
{{- range $secrets }}
  {{- $name := snakecase . | upper | printf "RUNJURY_%s" }}
  {{- $_ := set $env $name (dict "name" $name "valueFrom" (dict "secretKeyRef" (get $values.secrets .))) }}
{{- end }}
{{- /* Server-side apply refuses a name that comes twice. The extra ones go last, where they can refer to the others. */}}
{{- range .own.extraEnv }}{{ $_ := unset $env .name }}{{ end }}
{{- $listed := list }}
{{- range $env }}{{ $listed = append $listed . }}{{ end }}
{{- concat $listed .own.extraEnv | toYaml }}
{{- end }}
