"""Deleting what is past an organization's retention period."""
