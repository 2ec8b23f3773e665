"""Events and traces that gave no turn. They are kept with the reason until replayed, discarded, too old or too many."""
