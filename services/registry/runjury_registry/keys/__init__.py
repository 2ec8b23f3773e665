"""API keys, and what one key may grant to another."""
