"""Listing, reading, comparing and re-grading runs, and marking their judgements right or wrong."""
