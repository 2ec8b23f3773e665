{{- define "runjury.kafkaCredentials" }}
{{- if hasPrefix "SASL" .Values.kafka.securityProtocol }}
{{- range $parameter, $secret := dict "username" .Values.secrets.kafkaUsername "password" .Values.secrets.kafkaPassword }}
- {parameter: {{ $parameter }}, name: {{ quote $secret.name }}, key: {{ quote $secret.key }}}
{{- end }}
{{- end }}
{{- with .Values.kafka.ca }}{{ if .name }}
- {parameter: ca, name: {{ quote .name }}, key: {{ quote .key }}}
{{- end }}{{ end }}
{{- with .Values.kafka.clientCertificate }}{{ if .name }}
- {parameter: cert, name: {{ quote .name }}, key: {{ quote .certKey }}}
- {parameter: key, name: {{ quote .name }}, key: {{ quote .keyKey }}}
{{- end }}{{ end }}
{{- end }}

{{- if and .Values.autoscaling.enabled (include "runjury.kafkaCredentials" .) }}
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata:
  {{- include "runjury.metadata" (dict "root" .) | nindent 2 }}
spec:
  secretTargetRef:
    {{- include "runjury.kafkaCredentials" . | trim | nindent 4 }}
{{- end }}
