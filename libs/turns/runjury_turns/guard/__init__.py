"""Holding a turn to its version's live checks, the same for a caller and for a run."""
