"""Review queues, in which people mark turns drawn at random, and the pass rates that their marks correct."""
