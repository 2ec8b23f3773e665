"""Sends the outcomes of real traffic to the operator's OpenTelemetry collector."""
