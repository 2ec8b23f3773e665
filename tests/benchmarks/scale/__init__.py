"""Whether a turn costs more as turns add up, and how replicas share the work: `python -m tests.benchmarks.scale`."""
