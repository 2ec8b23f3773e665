"""Secrets at rest: API keys of models, secret headers, and addresses that hold a token."""
