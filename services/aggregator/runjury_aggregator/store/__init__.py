"""The aggregator's tables, read and written."""
