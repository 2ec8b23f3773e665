"""Models, retention, capabilities, notifications, rejected events and the audit log."""
