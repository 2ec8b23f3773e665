{{/* Renders `template` for each of `names`, by default every service. It gets `root`, `name`, `wiring` and `own` values. */}}
{{- define "runjury.each" }}
{{- $wiring := .root.Files.Get "files/wiring.yaml" | fromYaml }}
{{- range $name := .names | default (keys $wiring | sortAlpha) }}
{{- $own := mergeOverwrite (deepCopy $.root.Values.defaults) (dig $name dict ($.root.Values.services | default dict)) }}
---
{{- include $.template (dict "root" $.root "name" $name "wiring" (dig $name dict $wiring) "own" $own) }}
{{- end }}
{{- end }}

{{/* Helm makes hooks before anything else of a release, so they may refer to nothing else of it. Takes the weight. */}}
{{- define "runjury.hook" -}}
annotations:
  helm.sh/hook: pre-install,pre-upgrade
  helm.sh/hook-weight: {{ quote . }}
  helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
{{- end }}
