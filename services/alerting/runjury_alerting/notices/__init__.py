"""Notices about failing checks, judges that are down and scheduled runs: when one is due, and its deliveries."""
