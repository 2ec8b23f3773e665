"""The HTTP conventions that every service shares."""
