"""Asks models for their opinion of turns."""
