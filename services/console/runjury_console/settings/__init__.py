"""The organization's settings and records."""
