"""Taking a turn, the same for a run's step and for a caller's message. `guard.turn` is the way in."""
