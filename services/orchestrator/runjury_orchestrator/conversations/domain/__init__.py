"""A conversation's steps, its transcript and its simulated user."""
