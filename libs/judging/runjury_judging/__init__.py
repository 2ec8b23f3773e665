"""Checks that a model decides: its prompts, its calls, and reading what it answers."""
