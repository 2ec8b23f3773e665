"""Keeps every turn and outcome, and counts those of real traffic."""
