{{- with .Values.monitoring.alerts }}
{{- if .enabled }}
{{- $file := $.Files.Get "files/alerts.yaml" | replace `job="runjury"` (include "runjury.series" $) | fromYaml }}
{{- $without := .without }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "runjury.metadata" (dict "root" $ "labels" .labels) | nindent 2 }}
spec:
  groups:
    {{- range $file.groups }}
    - name: {{ .name }}
      rules:
        {{- range .rules }}
        {{- if not (has .alert $without) }}
        {{- list . | toYaml | nindent 8 }}
        {{- end }}
        {{- end }}
    {{- end }}
{{- end }}
{{- end }}
