"""Checks that a rule decides, and what makes a check fit to save. Nothing here does I/O."""
