"""Agents: their definitions, versions, drafts and tries."""
