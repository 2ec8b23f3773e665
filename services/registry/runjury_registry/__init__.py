"""Owns who may come in, and the versioned definitions of models, agents and evaluations."""
