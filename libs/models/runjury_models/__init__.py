"""Calls to what a user has configured: models, endpoints and tools. `outbound` is the way in."""
