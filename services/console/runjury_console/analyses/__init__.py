"""Failure clusters, of a run or of an agent's real turns."""
