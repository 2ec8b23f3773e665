"""Playing a run's conversations: a turn, its durable record, the next turn. No turn waits for a judge."""
