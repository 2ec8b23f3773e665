"""Turns that are published as CloudEvents, by HTTP or by Kafka."""
