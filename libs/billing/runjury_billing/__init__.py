"""Charging keys for turns and judge calls: monthly limits, rate limits and usage records."""
