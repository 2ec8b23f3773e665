"""Tells an organization when something needs its attention."""
