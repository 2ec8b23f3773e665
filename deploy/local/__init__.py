"""Real servers on loopback for development and tests, without Docker. Not for production."""
