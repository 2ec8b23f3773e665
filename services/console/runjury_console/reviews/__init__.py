"""The review queue, and the corrected rates that it gives."""
