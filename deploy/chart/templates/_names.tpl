{{/* Short enough for the longest name that is made from it: keda-hpa-NAME-orchestrator. */}}
{{- define "runjury.name" -}}
{{ ternary .Release.Name (printf "%s-runjury" .Release.Name) (contains "runjury" .Release.Name) | trunc 41 | trimSuffix "-" }}
{{- end }}

{{/* Templates that take a "part" get `root`, and for one service its `name`. */}}
{{- define "runjury.selector" -}}
app.kubernetes.io/name: runjury
app.kubernetes.io/instance: {{ .root.Release.Name | quote }}
{{- with .name }}
app.kubernetes.io/component: {{ . }}
{{- end }}
{{- end }}

{{- define "runjury.metadata" -}}
name: {{ include "runjury.name" .root }}{{ with .name }}-{{ . }}{{ end }}
namespace: {{ .root.Release.Namespace | quote }}
labels:
  {{- include "runjury.selector" . | nindent 2 }}
  app.kubernetes.io/version: {{ .root.Chart.AppVersion | quote }}
  app.kubernetes.io/managed-by: {{ .root.Release.Service }}
  {{- with .labels }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
{{- end }}

{{/* The labels of this release's series in Prometheus. */}}
{{- define "runjury.series" -}}
job="{{ include "runjury.name" . }}",namespace="{{ .Release.Namespace }}"
{{- end }}

{{- define "runjury.publicUrl" -}}
{{- if .Values.publicUrl }}{{ .Values.publicUrl }}
{{- else if .Values.ingress.enabled }}http{{ if .Values.ingress.tlsSecret }}s{{ end }}://{{ .Values.ingress.host }}
{{- end }}
{{- end }}
