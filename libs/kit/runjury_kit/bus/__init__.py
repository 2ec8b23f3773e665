"""Events between services: the outbox, consumers and dead letters, and Kafka as their transport."""
