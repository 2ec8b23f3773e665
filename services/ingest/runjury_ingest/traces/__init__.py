"""Turns that are read from OpenTelemetry traces."""
