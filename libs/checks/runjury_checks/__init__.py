"""Every kind of check, each one class in `kinds`, and what they read, search and ask a judge with. No I/O."""
