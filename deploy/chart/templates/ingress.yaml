{{- with .Values.ingress }}
{{- if .enabled }}
{{- $name := include "runjury.name" $ }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "runjury.metadata" (dict "root" $) | nindent 2 }}
  annotations: {{ toJson .annotations }}
spec:
  {{- with .className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- if .tlsSecret }}
  tls:
    - {hosts: [{{ quote .host }}], secretName: {{ quote .tlsSecret }}}
  {{- end }}
  rules:
    - host: {{ quote .host }}
      http:
        paths:
          - path: /v1
            pathType: Prefix
            backend: {service: {name: {{ $name }}-gateway, port: {name: http}}}
          {{- /* Some versions of ingress-nginx refuse a dot in a path of any other type. */}}
          {{- range list "/openapi.json" "/asyncapi.json" "/suite.schema.json" }}
          - path: {{ . }}
            pathType: ImplementationSpecific
            backend: {service: {name: {{ $name }}-gateway, port: {name: http}}}
          {{- end }}
          - path: /
            pathType: Prefix
            backend: {service: {name: {{ $name }}-console, port: {name: http}}}
{{- end }}
{{- end }}
