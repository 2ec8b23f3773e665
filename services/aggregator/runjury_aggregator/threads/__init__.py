"""Threads, which are read from the stored turns, and the transcript of one that a judge is given."""
