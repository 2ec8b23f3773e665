"""Measurements of whole processes, side by side with peers. `make bench` runs them; pytest does not."""
