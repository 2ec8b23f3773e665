"""Monthly limits of keys: what has been spent, and the allowances that processes draw."""
