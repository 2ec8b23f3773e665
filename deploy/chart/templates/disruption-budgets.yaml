{{- define "runjury.disruptionBudget" }}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "runjury.metadata" . | nindent 2 }}
spec:
  maxUnavailable: {{ .own.maxUnavailable }}
  # With PostgreSQL down few pods are ready, which must not keep a node from being drained.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "runjury.selector" . | nindent 6 }}
{{- end }}
{{- include "runjury.each" (dict "root" . "template" "runjury.disruptionBudget") }}
