"""The organization's people and identity provider, and one's own password, sessions and tokens."""
