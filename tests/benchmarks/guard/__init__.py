"""What a guard adds to a call: `python -m tests.benchmarks.guard`."""
