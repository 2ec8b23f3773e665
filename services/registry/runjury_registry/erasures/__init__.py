"""Erasing a thread or a user from every service, and what is past the retention period."""
