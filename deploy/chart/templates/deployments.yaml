{{- define "runjury.deployment" }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "runjury.metadata" . | nindent 2 }}
spec:
  {{- if not .root.Values.autoscaling.enabled }}
  replicas: {{ .own.replicas }}
  {{- end }}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels:
      {{- include "runjury.selector" . | nindent 6 }}
  template:
    {{- include "runjury.pod" . | nindent 4 }}
          args: [service, {{ .name }}, --host, 0.0.0.0, --port, "8000", --metrics-port, "9090"]
          ports:
            - {name: http, containerPort: 8000}
            - {name: metrics, containerPort: 9090}
            {{- if .wiring.grpc }}
            - {name: grpc, containerPort: 4317}
            {{- end }}
          # A service answers nothing until it has reached PostgreSQL.
          startupProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 300
          # Fails when a consumer has stalled, and not because Kafka or PostgreSQL is down.
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 7
          lifecycle:
            preStop:
              sleep: {seconds: {{ .root.Values.shutdown.delaySeconds }}}
{{- end }}
{{- include "runjury.each" (dict "root" . "template" "runjury.deployment") }}
