"""Reads spans by the conventions that instrumentations follow, and puts them together as turns."""
