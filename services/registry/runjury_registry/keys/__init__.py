"""API keys: what one may grant to another, and their monthly budgets."""
