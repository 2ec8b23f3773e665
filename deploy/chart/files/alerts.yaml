# A Prometheus rule file, for use as it is. The chart puts its release's job and namespace in the job's place.
# Every target needs the label `service`, and `honor_labels`.
groups:
  - name: runjury
    rules:
      - alert: RunjuryServiceDown
        # With no pod at all there is no `up` to be 0, so each service is also asked for by name.
        expr: |
          max by (job, namespace, service) (up{job="runjury"}) == 0
          or absent(up{job="runjury",service="gateway"})
          or absent(up{job="runjury",service="registry"})
          or absent(up{job="runjury",service="orchestrator"})
          or absent(up{job="runjury",service="ingest"})
          or absent(up{job="runjury",service="evaluator"})
          or absent(up{job="runjury",service="judge"})
          or absent(up{job="runjury",service="aggregator"})
          or absent(up{job="runjury",service="alerting"})
          or absent(up{job="runjury",service="console"})
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: No replica of the {{ $labels.service }} answers.
          description: Read its log. A service that waits for PostgreSQL at its start answers nothing.

      - alert: RunjuryOutboxStuck
        # Every replica reports the same table, hence `max`.
        expr: max by (job, namespace, service) (runjury_outbox_age_seconds{job="runjury"}) > 60
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Events of the {{ $labels.service }} have waited {{ $value | humanizeDuration }} for Kafka.
          description: They are safe in PostgreSQL, but runs, pass rates and alerts wait. Its log has Kafka's error.

      - alert: RunjuryConsumerLag
        # A record on the topics of turns is a batch of them.
        expr: >-
          sum by (job, namespace, service, topic) (runjury_consumer_lag{job="runjury"}) > 5000
          or sum by (job, namespace, service, topic)
          (runjury_consumer_lag{job="runjury",topic=~".+[.]internal[.](un)?graded"}) > 200
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The {{ $labels.service }} is {{ $value | humanize }} records behind on {{ $labels.topic }}.
          description: Add replicas, up to the topic's partitions, or look at PostgreSQL. Kafka keeps records for 7 days.

      - alert: RunjuryDeadLetters
        expr: max by (job, namespace, service) (runjury_dead_letters{job="runjury"}) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The {{ $labels.service }} has set aside {{ $value }} records that it could not handle.
          description: "`runjury dead-letters list` says why. Replay or discard them within 14 days."

      - alert: RunjuryDatabaseRefusesWrites
        expr: max by (job, namespace, service) (max_over_time(runjury_database_writes_refused{job="runjury"}[2m])) > 0
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: PostgreSQL refuses the writes of the {{ $labels.service }}.
          description: Its disk is full, or it is a standby. Guarded turns wait on Kafka, and all else stands still.

      - alert: RunjuryJudgeErrors
        expr: |
          sum by (job, namespace) (rate(runjury_judge_calls_total{job="runjury",result="error"}[5m]))
          / sum by (job, namespace) (rate(runjury_judge_calls_total{job="runjury"}[5m])) > 0.1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of the calls to judges fail."
          description: Their checks are undecided, and each outcome has the reason.

      - alert: RunjuryGuardSlow
        expr: |
          histogram_quantile(0.95,
            sum by (job, namespace, le) (rate(runjury_guard_overhead_seconds_bucket{job="runjury"}[5m]))) > 0.25
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Guarding adds {{ $value | humanizeDuration }} or more to one turn in twenty.
          description: Look at the gateway's CPU and at PostgreSQL. If blocking checks ask a judge, raise this threshold.

      - alert: RunjuryOverloaded
        expr: sum by (job, namespace, service, reason) (rate(runjury_overload_refusals_total{job="runjury"}[5m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The {{ $labels.service }} turns work away for its limit on {{ $labels.reason }}.
          description: Add replicas, or raise that limit.
