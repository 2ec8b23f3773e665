"""Owns organizations, keys, models, agents, evaluations and their versions."""
