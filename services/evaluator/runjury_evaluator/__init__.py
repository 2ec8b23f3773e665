"""Applies rule checks to turns, and asks for the judgements that they need."""
