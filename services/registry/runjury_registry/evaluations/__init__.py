"""Evaluations and their versions."""
