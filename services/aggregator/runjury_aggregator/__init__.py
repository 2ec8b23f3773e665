"""Keeps every turn and outcome."""
