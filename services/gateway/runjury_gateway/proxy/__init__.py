"""Passes each call under /v1 on to the service that owns its route, signed with who the caller is."""
