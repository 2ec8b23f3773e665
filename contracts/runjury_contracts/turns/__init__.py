"""Turns and the outcomes of their checks."""
