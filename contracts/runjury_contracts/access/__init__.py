"""Who may call: organizations, people and keys, and the log of what they did."""
