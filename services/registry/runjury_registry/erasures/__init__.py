"""Erasing a thread or a user from every service."""
