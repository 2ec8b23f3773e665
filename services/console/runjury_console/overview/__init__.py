"""The overview and the alerts."""
