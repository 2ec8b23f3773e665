{{- with .Values.monitoring.dashboard }}
{{- if .enabled }}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "runjury.metadata" (dict "root" $ "name" "dashboard" "labels" .labels) | nindent 2 }}
data:
  runjury.json: |
    {{- $.Files.Get "files/dashboard.json" | trim | nindent 4 }}
{{- end }}
{{- end }}
