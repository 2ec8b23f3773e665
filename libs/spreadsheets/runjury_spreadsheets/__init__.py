"""Exporting tables as CSV and xlsx files."""
