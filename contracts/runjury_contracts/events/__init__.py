"""The events that services exchange, and their topics."""
