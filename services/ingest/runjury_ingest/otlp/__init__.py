"""Turns from OpenTelemetry traces."""
