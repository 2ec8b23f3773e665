"""How fast published turns are checked, stored and counted: `python -m tests.benchmarks.stream`."""
