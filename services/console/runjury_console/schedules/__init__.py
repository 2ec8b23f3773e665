"""An evaluation's schedules, and one schedule."""
