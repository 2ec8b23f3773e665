"""Runs: starting, re-grading, listing, cancelling and deleting them, and counting their steps up to a verdict."""
