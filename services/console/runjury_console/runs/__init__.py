"""Runs: their reports, comparisons, re-gradings and labels."""
