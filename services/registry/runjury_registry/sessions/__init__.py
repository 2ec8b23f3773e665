"""Signing in with a password, sessions, and personal tokens."""
