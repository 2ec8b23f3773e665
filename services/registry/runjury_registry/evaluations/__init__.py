"""Evaluations and their versions, with their scenarios and test sets."""
