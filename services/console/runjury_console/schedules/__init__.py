"""Schedules of evaluations."""
