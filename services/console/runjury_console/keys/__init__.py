"""API keys, and what they spend."""
