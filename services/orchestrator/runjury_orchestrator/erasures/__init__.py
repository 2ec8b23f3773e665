"""Erasure and retention: the text is taken out of runs, and their counts, scores and verdicts stay."""
