"""What every service stands on: database, outbox, consumers, jobs, HTTP, settings and telemetry."""
