"""Editing a test set's cases and methods, importing it with a preview, and exporting it."""
