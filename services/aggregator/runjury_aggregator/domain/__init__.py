"""Counting, with no I/O."""
