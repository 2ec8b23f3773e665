"""Reads a suite file into the document that the API takes, and places errors in it."""
