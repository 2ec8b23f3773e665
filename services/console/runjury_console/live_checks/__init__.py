"""The editor of an agent's live checks."""
