# Needs Argo Rollouts 1.8 or newer, and a Secret `runjury` whose `key` has the scope `read`.
apiVersion: argoproj.io/v1alpha1
kind: AnalysisTemplate
metadata:
  name: runjury-verdict
spec:
  args:
    - name: url
      value: http://runjury-gateway.runjury:8000
    - name: agent
    - name: stable
    - name: candidate
    - name: key
      valueFrom:
        secretKeyRef: {name: runjury, key: key}
  metrics:
    - name: verdict
      interval: 1m
      # `wait` meets neither condition, and so is inconclusive. After a day of that, the rollout pauses for a person.
      successCondition: result == "promote"
      failureCondition: result == "roll_back"
      consecutiveSuccessLimit: 1
      failureLimit: 0
      inconclusiveLimit: 1440
      provider:
        web:
          url: "{{ args.url }}/v1/agents/{{ args.agent }}/rollout?by=release&stable={{ args.stable }}&candidate={{ args.candidate }}"
          timeoutSeconds: 60
          headers:
            - key: Authorization
              value: "Bearer {{ args.key }}"
          jsonPath: "{$.verdict}"
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata:
  name: support
spec:
  replicas: 10
  selector:
    matchLabels: {app: support}
  template:
    metadata:
      labels: {app: support}
    spec:
      containers:
        - name: support
          image: support:82
          env:
            # The service gives this as the `release` of each turn.
            - name: RELEASE
              valueFrom:
                fieldRef: {fieldPath: "metadata.labels['rollouts-pod-template-hash']"}
  strategy:
    canary:
      steps:
        - setWeight: 10
        - analysis:
            templates:
              - templateName: runjury-verdict
            args:
              - name: agent
                value: support
              - name: stable
                valueFrom: {podTemplateHashValue: Stable}
              - name: candidate
                valueFrom: {podTemplateHashValue: Latest}
