"""Threads that were saved as scenarios, and that are erased from them on request."""
