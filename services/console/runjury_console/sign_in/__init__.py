"""Signing in with a password or at an identity provider, and signing out."""
