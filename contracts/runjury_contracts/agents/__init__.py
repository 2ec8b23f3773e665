"""Agents, with the models and tools that they use."""
