"""The people of an organization: roles, passwords, signing in, sessions and personal tokens."""
