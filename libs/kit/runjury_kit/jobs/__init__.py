"""Slow work: stored by a handler, leased by a worker, and finished by a write that a late worker cannot make."""
