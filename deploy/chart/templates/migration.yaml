{{- define "runjury.migration" }}
apiVersion: batch/v1
kind: Job
metadata:
  {{- include "runjury.metadata" . | nindent 2 }}
  {{- include "runjury.hook" 0 | nindent 2 }}
spec:
  backoffLimit: 4
  activeDeadlineSeconds: {{ int .root.Values.migration.timeoutSeconds }}
  template:
    {{- include "runjury.pod" . | nindent 4 }}
          args: [migrate]
{{- end }}
{{- include "runjury.each" (dict "root" . "template" "runjury.migration" "names" (list "migrate")) }}
