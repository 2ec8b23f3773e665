{{- with .Values.monitoring.serviceMonitor }}
{{- if .enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- include "runjury.metadata" (dict "root" $ "labels" .labels) | nindent 2 }}
spec:
  selector:
    matchLabels:
      {{- include "runjury.selector" (dict "root" $) | nindent 6 }}
  endpoints:
    - port: metrics
      path: /metrics
      interval: {{ .interval }}
      # Otherwise the metrics' own `service` would become `exported_service`.
      honorLabels: true
      # The alerts and the dashboard expect one job for the release, and the service's own name on every series.
      relabelings:
        - {action: replace, targetLabel: job, replacement: {{ include "runjury.name" $ }}}
        - {action: replace, targetLabel: service, sourceLabels: [__meta_kubernetes_service_label_app_kubernetes_io_component]}
{{- end }}
{{- end }}
