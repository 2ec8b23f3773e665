"""Runs of an evaluation, their reports, and what is worked out from them."""
