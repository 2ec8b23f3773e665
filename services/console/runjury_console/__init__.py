"""The web console: server-rendered pages on top of the public API. It stores nothing.

Each feature's pages are in its `routes.py`, which is found by that name.
"""
