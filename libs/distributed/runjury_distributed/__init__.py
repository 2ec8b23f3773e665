"""Runs one service as its own process, on PostgreSQL and Kafka."""
