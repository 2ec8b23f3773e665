"""What every package builds on: documents, refusals, limits, ids and text from outside. No I/O."""
