"""Evaluations, and the suite files and spreadsheets that they are written in."""
