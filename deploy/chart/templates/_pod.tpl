{{/* A pod template. It ends inside its one container, so that the caller can add to that. */}}
{{- define "runjury.pod" -}}
{{- $values := .root.Values }}
{{- $certificates := include "runjury.certificates" . | fromYaml -}}
metadata:
  labels:
    {{- merge (include "runjury.selector" . | fromYaml) .own.podLabels | toYaml | nindent 4 }}
  annotations: {{ toJson .own.podAnnotations }}
spec:
  restartPolicy: {{ eq .name "migrate" | ternary "Never" "Always" }}
  automountServiceAccountToken: false
  # They would be RUNJURY_* variables too.
  enableServiceLinks: false
  # After open requests, a process needs up to 25 s to hand back its jobs and leave Kafka.
  terminationGracePeriodSeconds: {{ add $values.shutdown.delaySeconds $values.shutdown.seconds 25 }}
  securityContext: {{ toJson $values.podSecurityContext }}
  {{- range $field := list "serviceAccountName" "priorityClassName" "nodeSelector" "tolerations" "affinity" }}
  {{- with get $.own $field }}
  {{ $field }}: {{ toJson . }}
  {{- end }}
  {{- end }}
  {{- with $values.image.pullSecrets }}
  imagePullSecrets:
    {{- range . }}
    - name: {{ quote . }}
    {{- end }}
  {{- end }}
  {{- with .own.spreadOver }}
  topologySpreadConstraints:
    {{- range . }}
    - topologyKey: {{ quote . }}
      maxSkew: 1
      whenUnsatisfiable: ScheduleAnyway
      labelSelector:
        matchLabels:
          {{- include "runjury.selector" $ | nindent 10 }}
    {{- end }}
  {{- end }}
  volumes:
    - {name: tmp, emptyDir: {sizeLimit: {{ quote .own.tmpSize }}}}
    {{- with $certificates }}
    - name: certificates
      projected:
        defaultMode: 288 # 0440
        sources:
          {{- range . }}
          - secret: {name: {{ quote .name }}, items: [{key: {{ quote .key }}, path: {{ .path }}}]}
          {{- end }}
    {{- end }}
    {{- range .own.extraVolumes }}
    - {{ toJson . }}
    {{- end }}
  containers:
    - name: {{ .name }}
      {{- with $values.image }}
      image: "{{ .repository }}{{ if .digest }}@{{ .digest }}{{ else }}:{{ .tag | default $.root.Chart.AppVersion }}{{ end }}"
      imagePullPolicy: {{ .pullPolicy }}
      {{- end }}
      env:
        {{- include "runjury.environment" . | nindent 8 }}
      resources: {{ toJson .own.resources }}
      securityContext:
        allowPrivilegeEscalation: false
        readOnlyRootFilesystem: true
        capabilities: {drop: [ALL]}
      terminationMessagePolicy: FallbackToLogsOnError
      volumeMounts:
        - {name: tmp, mountPath: /tmp}
        {{- if $certificates }}
        - {name: certificates, mountPath: /etc/runjury, readOnly: true}
        {{- end }}
        {{- range .own.extraVolumeMounts }}
        - {{ toJson . }}
        {{- end }}
{{- end }}
