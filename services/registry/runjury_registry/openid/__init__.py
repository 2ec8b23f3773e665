"""Signing in through an organization's OpenID Connect provider."""
