# What each service needs. These are facts of the product, and so no values.
#   calls      the services whose addresses it gets, and whose network policies let it in
#   secrets    keys of the value `secrets`, beside those for Kafka and PostgreSQL
#   busy       the topics whose lag it scales on, by the last part of the consumer group's name
#   jobs       it scales on the jobs that wait, too
#   public     clients reach it
#   grpc       clients also send it OTLP over gRPC
#   outside    it calls addresses that users or the operator configure
#   stateless  it uses neither Kafka nor PostgreSQL
gateway:
  calls: [registry, orchestrator, ingest, judge, aggregator, alerting]
  secrets: [secretKey]
  public: true
  grpc: true
  outside: true
registry:
  calls: [orchestrator, aggregator]
  secrets: [secretKey, bootstrapAdmin, bootstrapKey]
  outside: true
orchestrator:
  calls: [registry, judge, aggregator]
  secrets: [secretKey]
  busy: {internal.outcomes: internal.outcomes}
  jobs: true
  outside: true
ingest:
  calls: [registry]
  secrets: [secretKey]
  # One group reads every organization's topic.
  busy: {inbox: ""}
evaluator:
  secrets: [secretKey]
  busy: {internal.ungraded: internal.ungraded}
judge:
  calls: [registry, orchestrator, aggregator]
  secrets: [secretKey]
  busy: {internal.judgements: internal.judgements}
  jobs: true
  outside: true
aggregator:
  calls: [registry]
  secrets: [secretKey, outcomesOtlpHeaders]
  busy: {internal.graded: internal.graded, internal.outcomes: internal.outcomes}
  outside: true
alerting:
  calls: [registry]
  secrets: [secretKey, smtpUrl, appriseUrls]
  outside: true
console:
  calls: [gateway]
  public: true
  stateless: true
