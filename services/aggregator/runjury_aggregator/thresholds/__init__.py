"""Notices when too many of a live check's last outcomes did not pass, and raises the event for an alert."""
