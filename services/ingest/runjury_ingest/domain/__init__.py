"""From what a publisher sent to a turn, or to the reason why it is none. No I/O."""
