"""The pages of runs: their reports, comparisons, re-gradings, failure clusters and judges."""
