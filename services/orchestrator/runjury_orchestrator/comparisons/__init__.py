"""Comparing a run with a baseline."""
